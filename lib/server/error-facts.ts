import { isProblem } from "@/lib/contracts/problem";

// Parsers, validators and databases quote their input in messages and attach it to errors. So the server's log gets
// an error's kind and place, and its words only where they are known to be about the machinery.

/** SQLSTATE classes: connection, read-only, sign-in, no such database, resources, shutdown, system; and no privilege. */
const OPERATIONAL_STATE = /^(08|25006|28|3D|53|57|58|42501)/;
const MAX_CAUSES = 5;

interface ErrorFacts {
  type: string;
  code?: string | undefined;
  message?: string | undefined;
  stack?: string | undefined;
  cause?: ErrorFacts | undefined;
}

/** The fields that Node, `pg` and Prisma add. */
interface Decorated extends Error {
  code?: unknown;
  severity?: unknown;
  errors?: unknown[];
  meta?: { driverAdapterError?: Error };
}

/** What PostgreSQL itself said, whether the error came through `pg` or through Prisma. */
export function databaseVerdict(error: Decorated): { state: string; message: string } | undefined {
  if (error.severity && typeof error.code === "string") return { state: error.code, message: error.message };
  const { originalCode, originalMessage = "" } = ((error.meta?.driverAdapterError ?? error).cause ?? {}) as {
    originalCode?: string;
    originalMessage?: string;
  };
  return originalCode === undefined ? undefined : { state: originalCode, message: originalMessage };
}

function safeMessage(error: Decorated): string | undefined {
  const verdict = databaseVerdict(error);
  if (verdict) return OPERATIONAL_STATE.test(verdict.state) ? verdict.message : undefined;
  // Node's own ERR_ codes show the value received. Other plain errors tell of sockets, files and time-outs.
  const isPlain = error.constructor === Error && !String(error.code).startsWith("ERR_");
  return isPlain || isProblem(error) ? error.message : undefined;
}

/** A stack begins with the message, which may have lines that look like frames. */
function framesOf({ stack = "", message }: Error): string {
  const start = stack.indexOf(message);
  const rest = start === -1 ? "" : stack.slice(start + message.length);
  return (rest.match(/^ {4}at .*/gm) ?? []).join("\n");
}

/** All that may be written to the server's log about an error. */
export function errorFacts(thrown: unknown, depth = 0): ErrorFacts {
  if (!(thrown instanceof Error)) return { type: typeof thrown };
  const error: Decorated = thrown;
  const cause = error.cause ?? error.meta?.driverAdapterError ?? error.errors?.[0];
  return {
    type: error.name,
    code: databaseVerdict(error)?.state ?? (typeof error.code === "string" ? error.code : undefined),
    message: safeMessage(error),
    stack: framesOf(error),
    cause: cause instanceof Error && depth < MAX_CAUSES ? errorFacts(cause, depth + 1) : undefined,
  };
}
