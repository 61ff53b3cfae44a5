import type { Staffing } from "@/lib/approval/shortage";
import type { Namespace } from "@/lib/policy/catalog";
import type { Subject } from "@/lib/policy/policy";
import type { Outcome } from "./outcome";

/** How many earlier texts of the draft are kept. Each admin's latest `perAdmin` are kept beyond the other two limits. */
export const REVISION_LIMITS = { count: 200, bytes: 64 * 2 ** 20, perAdmin: 3 };

/** These replace the whole text. `load` takes it from a published version or a starter. */
export const REPLACING_OPERATIONS = ["upload", "load", "discard", "restore"] as const;
export const DRAFT_OPERATIONS = ["edit", "merge", ...REPLACING_OPERATIONS] as const;
export type DraftOperation = (typeof DRAFT_OPERATIONS)[number];

export interface DraftText {
  source: string;
  /** The version that was live when the text was started, or last merged with. */
  baseVersion: number;
}

/** The one draft that admins share. While nobody has unpublished changes, it is the live version's file. */
export interface Draft extends DraftText {
  /** Rises with every save. A save names the revision that it replaces. */
  revision: number;
  /** Null while there are no unpublished changes. */
  saved: { by: string; at: string } | null;
  /** The emails of the admins whose unpublished changes the text holds. */
  authors: string[];
}

/** An earlier text of the draft, or of an admin's conflicting edits. */
export interface DraftRevision {
  id: number;
  /** What produced the text. */
  operation: DraftOperation | "conflict";
  baseVersion: number;
  authors: string[];
  savedBy: string;
  savedAt: string;
}

/** An admin's edits that could not be saved because someone else saved first. */
export interface ConflictingEdits extends DraftText {
  /** The text that the edits started from. */
  ancestor: string;
  /** Undefined for edits that release 0.1.0 stored. */
  ancestorBaseVersion?: number;
}

export type OpenedDraft = { draft: Draft; edits: ConflictingEdits | null };

export interface SaveInput extends DraftText {
  revision: number;
  /** The default is `edit`. */
  operation?: DraftOperation;
  /** The text takes account of the admin's conflicting edits, which become a revision. */
  settlesConflict?: boolean;
}

export type SaveResult =
  { status: "saved"; revision: number; authors: string[] } | { status: "conflict"; theirs: Draft };

export interface PastRequest {
  index: number;
  at: string;
  outcome: Outcome;
  /** Without arguments and context unless `isWhole`. */
  subject: Subject;
  isWhole: boolean;
}

export interface Vocabulary extends Staffing {
  namespaces: readonly Namespace[];
  agents: string[];
  groups: string[];
}
