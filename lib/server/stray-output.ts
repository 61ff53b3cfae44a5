import { errorFacts } from "./error-facts";
import { logger } from "./logger";

// Next and React put pieces of requests and of pages into their messages. Only the kind and the place are kept.
const wordless = logger.child({}, { serializers: { err: (error) => ({ ...errorFacts(error), message: undefined }) } });

/** Turns what libraries print into log lines, and drops their chatter. Returns a function that undoes it. */
export function captureStrayOutput(): () => void {
  const original = { ...console };
  const reported = new WeakSet<Error>();
  const logAs =
    (level: "warn" | "error") =>
    (...printed: unknown[]): void => {
      const err = printed.find((item) => item instanceof Error) ?? new Error("Printed here");
      // Next tells of one error through several handlers.
      if (!reported.has(err)) wordless[level]({ err }, "A library reported a fault");
      reported.add(err);
    };
  const drop = (): void => {};
  Object.assign(console, { log: drop, info: drop, debug: drop, warn: logAs("warn"), error: logAs("error") });
  process.removeAllListeners("warning").on("warning", ({ name, message }) => logger.warn({ warning: name }, message));
  return () => void Object.assign(console, original);
}
