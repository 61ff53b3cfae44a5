import type { z } from "zod";

/** Evidence that is malformed or does not verify. The message says which part and why. */
export class EvidenceError extends Error {
  override readonly name = "EvidenceError";
}

/** The first few faults of a failed validation, each with its field. */
export function describeIssues({ issues }: z.ZodError): string {
  return issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message).slice(0, 200))
    .join("; ");
}
