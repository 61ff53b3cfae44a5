// What the audit pages are sent. None of it is trusted: the browser checks it all again.
import type { Rotation } from "@/lib/evidence/rotation";
import type { Outcome } from "./outcome";

export const AUDIT_PAGE_SIZE = 50;

/** The log's head, and the keys that are said to lead to it. */
export interface SignedHead {
  checkpoint: string;
  key: string;
  rotations: Rotation[];
}

/** A leaf as it is stored, and its inclusion proof in base64. The proof is null if part of it is gone. */
export interface ShownLeaf {
  index: number;
  text: string;
  proof: string[] | null;
}

/** The intention, or other free text, that is kept beside an entry. */
export type ShownText =
  | { state: "present"; canonical: string }
  /** The reader's role may not see it, or it is too large for a list. */
  | { state: "withheld" | "large" }
  | { state: "missing" | "unreadable" }
  /** `erasure` is the entry that is said to cover it. */
  | { state: "erased"; erasure: ShownLeaf };

export interface ShownEntry extends ShownLeaf {
  /** Stated only for a decision that the server itself found in the signed tree. */
  recordDigest: string | null;
  attachment: ShownText;
}

export interface EntryList {
  checkpoint: string;
  /** Newest first. */
  entries: ShownEntry[];
  hasNewer: boolean;
  hasOlder: boolean;
}

export interface EntryStory {
  checkpoint: string;
  index: number;
  /** The entry and the others about its request, oldest first. */
  entries: ShownEntry[];
  /** Whether the request has more refusals than a page shows. */
  hasMoreRefusals: boolean;
  now: string;
}

export interface Consistency {
  head: SignedHead;
  /** A proof from each size asked for to `head`, or null if the log has none. */
  proofs: (string[] | null)[];
}

export const MAX_SEARCHED_LENGTH = 1000;

/** One step of a search of argument values. */
export interface SearchEvent {
  checkpoint: string;
  /** The matches since the last event, newest first. */
  entries: ShownEntry[];
  done: number;
  total: number;
  searched: number;
  /** Decisions that could not be searched, because their intention is erased or damaged. */
  unreadable: number;
  /** Where a further search would go on from, or null if nothing is left. */
  next: number | null;
  isLast: boolean;
}

export interface PeriodReport {
  /** `to` is exclusive. */
  period: { from: string; to: string };
  now: string;
  key: string;
  checkpoint: string;
  decisions: { outcome: Outcome; count: number }[];
  /** By entry type. */
  others: Record<string, number>;
  /** The first votes, the decisions that they were about, and the first policy versions. Oldest first. */
  entries: ShownEntry[];
}
