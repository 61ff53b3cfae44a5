import { Problem } from "@/lib/contracts/problem";
import { digestOfJson } from "@/lib/json/canonical";

/** Identifies the values that an edit form was opened with. `fields` must hold no secret: the browser gets the digest. */
export function computeRevision(fields: unknown): string {
  return digestOfJson(fields);
}

/**
 * Throws `conflict` if `expectedRevision` is not the revision of `currentFields`. Call it inside the transaction that
 * saves. The command line shows no form, and passes `undefined`.
 */
export function requireRevision(expectedRevision: string | undefined, currentFields: unknown, subject: string): void {
  if (expectedRevision === undefined || expectedRevision === computeRevision(currentFields)) return;
  throw new Problem(
    "conflict",
    `${subject} changed after you opened this form, so nothing was saved. Reload the page and edit it again.`,
  );
}
