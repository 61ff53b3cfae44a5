import { destination, pino, stdTimeFunctions } from "pino";
import { errorFacts } from "./error-facts";

/** JSON lines on standard error. Pass an error as `err`, beside a message of your own, so that it is stripped of data. */
export const logger = pino(
  {
    base: undefined,
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    serializers: { err: (error: unknown) => errorFacts(error) },
  },
  destination({ fd: 2, sync: true }),
);
