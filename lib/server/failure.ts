import { isProblem, Problem } from "@/lib/contracts/problem";
import { databaseVerdict } from "./error-facts";
import { logger } from "./logger";

const BUGS = new Set([
  "TypeError",
  "RangeError",
  "ReferenceError",
  "SyntaxError",
  "URIError",
  "ZodError",
  "JsonError",
  "EvidenceError",
  "PrismaClientValidationError",
]);
/** SQLSTATE classes that blame the statement: its data, a constraint, its text (privileges aside), a limit, a trigger. */
const BAD_STATEMENT = /^(22|23|42(?!501)|54|P0)/;
/** Prisma's codes for the same, where it refuses by itself. */
const BAD_QUERY = /^P20(0\d|1[1-9]|2[035])$/;

/** An outage turns away everyone who waits for the log, so one request's own fault must not pass for one. */
function isBug(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const verdict = databaseVerdict(error);
  if (verdict) return BAD_STATEMENT.test(verdict.state);
  return BUGS.has(error.name) || ("code" in error && BAD_QUERY.test(String(error.code)));
}

/** What a caller may be told of any error. Unexpected ones are written to the server's log instead. */
export function asProblem(error: unknown): Problem {
  if (isProblem(error)) return error;
  logger.error({ err: error }, "An operation failed");
  return isBug(error)
    ? new Problem("internal_error", "The server hit a fault of its own. Its log has the details.")
    : new Problem("unavailable", "The database cannot be reached or written. Try again shortly.");
}
