import { randomBytes } from "node:crypto";
import { type Entry, ENTRY_VERSION, entrySchema } from "@/lib/evidence/entries";
import { type Hash, leafHash } from "@/lib/evidence/tree";
import { canonicalJson, digestOfBytes } from "@/lib/json/canonical";
import type { JsonObject } from "@/lib/json/value";

/** Makes a write conditional: it happens only if no entry later than `after` has claimed the same id. */
export interface Claim {
  readonly id: string;
  readonly after: number;
}

/** An entry ready to be written, with nothing left in it that could fail a batch. */
export interface Draft {
  readonly entry: Entry;
  /** The entry's canonical JSON: the Merkle leaf. */
  readonly text: string;
  readonly leaf: Hash;
  /** Canonical JSON to be encrypted beside the entry, or the empty string. */
  readonly attachment: string;
  readonly claim: Claim | undefined;
}

/** An entry without the fields that the log fills in. */
export type NewEntry = Entry extends infer Each
  ? Each extends Entry
    ? Omit<Each, "v" | "at" | "attachment_digest">
    : never
  : never;

/** `freeText` is encrypted beside the entry. Its digest is salted, so that a short text cannot be guessed from it. */
export function draftEntry(fields: NewEntry, at: string, freeText?: JsonObject, claim?: Claim): Draft {
  const attachment = freeText ? canonicalJson({ ...freeText, salt: randomBytes(16).toString("hex") }) : "";
  const attachment_digest = freeText && digestOfBytes(attachment);
  const entry = entrySchema.parse({ ...fields, v: ENTRY_VERSION, at, attachment_digest });
  const text = canonicalJson(entry);
  return { entry, text, leaf: leafHash(text), attachment, claim };
}
