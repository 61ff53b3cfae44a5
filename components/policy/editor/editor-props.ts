import type { Action } from "@/lib/contracts/action";
import type { DraftRevision, DraftText, OpenedDraft, PastRequest, Vocabulary } from "@/lib/contracts/drafts";
import type { Hit } from "../rule-summary";
import type { SaveActions } from "./autosave";
import type { LiveVersion } from "./review-view";

export interface EditorProps {
  /** The signed-in admin. */
  email: string;
  /** Read once: the page is refreshed while an admin works, and that must not touch their text. */
  opened: OpenedDraft;
  live: LiveVersion;
  /** An old version or a starter that the address asks for. */
  offered: { name: string; source: string } | undefined;
  vocabulary: Vocabulary;
  hits: readonly Hit[];
  needsSecondAdmin: boolean;
  actions: SaveActions & {
    readSource: Action<{ version: number }, string>;
    listRevisions: Action<void, DraftRevision[]>;
    readRevision: Action<{ id: number }, DraftText>;
    listPast: Action<{ capability?: string }, PastRequest[]>;
    /** Gives the address of the page that shows the result. */
    publish: Action<DraftText & { note: string; acceptFindings: boolean }, string>;
  };
}
