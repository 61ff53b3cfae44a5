import { callAction } from "@/components/ui/call-action";
import type { Action } from "@/lib/contracts/action";
import type {
  ConflictingEdits,
  Draft,
  DraftOperation,
  DraftText,
  OpenedDraft,
  SaveInput,
  SaveResult,
} from "@/lib/contracts/drafts";

export interface SaveActions {
  reopen: Action<void, OpenedDraft>;
  save: Action<SaveInput, SaveResult>;
  keepConflicting: Action<ConflictingEdits>;
}

export interface SaveState {
  /** What the server holds of this admin's work: as the draft or, during a conflict, beside it. */
  stored: DraftText | null;
  /** The admins whose unpublished changes the stored draft holds. */
  authors: string[];
  conflict: { theirs: Draft; ancestor: string; ancestorBaseVersion: number | undefined } | null;
  failure: string | null;
}

const PAUSE_MS = 500;
const RETRY_MS = 3000;

export function isSame(left: DraftText | null, right: DraftText): boolean {
  return left?.source === right.source && left.baseVersion === right.baseVersion;
}

function createSaveState({ draft, edits }: OpenedDraft): SaveState {
  const conflict = edits && { theirs: draft, ancestor: edits.ancestor, ancestorBaseVersion: edits.ancestorBaseVersion };
  return { stored: edits ?? draft, authors: draft.authors, conflict, failure: null };
}

/** Sends the latest text to the server, one save at a time, until it is stored. It outlives the page that made it. */
export class Autosave {
  state: SaveState;
  readonly #listeners = new Set<() => void>();
  #wanted: DraftText;
  #base: DraftText & { revision: number };
  /** Undefined if the unsaved changes are plain edits. An object, so that a save can tell whether it was set again. */
  #pending: { operation: DraftOperation } | undefined;
  #settlesConflict = false;
  #isSending = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly actions: SaveActions,
    opened: OpenedDraft,
  ) {
    this.#wanted = opened.edits ?? opened.draft;
    this.#base = opened.draft;
    this.state = createSaveState(opened);
  }

  /**
   * The browser's Back button shows a page with the draft as it was then. This gives the server's text if that is
   * different and no edit has been made since.
   */
  async catchUp(): Promise<DraftText | undefined> {
    const before = this.state;
    const answer = await callAction(this.actions.reopen, undefined);
    if (!answer.ok || this.state !== before || !isSame(before.stored, this.#wanted)) return undefined;
    this.#wanted = answer.value.edits ?? answer.value.draft;
    this.#base = answer.value.draft;
    this.#update(createSaveState(answer.value));
    return isSame(before.stored, this.#wanted) ? undefined : this.#wanted;
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  want({ source, baseVersion }: DraftText): void {
    this.#wanted = { source, baseVersion };
    this.#sendAfter(PAUSE_MS);
  }

  /** Records what produced the text that `want` gets next. */
  setOperation(operation: DraftOperation): void {
    this.#pending = { operation };
  }

  /** Ends a conflict with a text that is to replace `theirs`. */
  settle(theirs: Draft, text: DraftText): void {
    this.#base = theirs;
    this.#settlesConflict = true;
    this.setOperation("merge");
    this.#update({ stored: null, conflict: null });
    this.want(text);
  }

  #update(change: Partial<SaveState>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.#listeners) listener();
  }

  #sendAfter(delay: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#send(), delay);
  }

  async #send(): Promise<void> {
    if (this.#isSending || isSame(this.state.stored, this.#wanted)) return;
    this.#isSending = true;
    const text = this.#wanted;
    const failure = await this.#store(text);
    this.#isSending = false;
    const cause = failure?.code === "unavailable" ? "The server is away. Saving is being retried." : failure?.message;
    this.#update({ failure: cause ?? null, ...(failure && { stored: null }) });
    // Only another edit can mend a text that was refused.
    if (failure?.code !== "invalid_request" || !isSame(text, this.#wanted)) this.#sendAfter(failure ? RETRY_MS : 0);
  }

  async #store(text: DraftText): Promise<{ code: string; message: string } | undefined> {
    const { conflict } = this.state;
    if (conflict) {
      const { ancestor, ancestorBaseVersion } = conflict;
      const kept = await callAction(this.actions.keepConflicting, { ...text, ancestor, ancestorBaseVersion });
      if (kept.ok && this.state.conflict) this.#update({ stored: text });
      return kept.ok ? undefined : kept;
    }
    const { revision, source: ancestor, baseVersion: ancestorBaseVersion } = this.#base;
    const pending = this.#pending;
    const input = { ...text, ...pending, revision, settlesConflict: this.#settlesConflict };
    const answer = await callAction(this.actions.save, input);
    if (!answer.ok) return answer;
    if (answer.value.status === "conflict") {
      this.#update({ stored: null, conflict: { theirs: answer.value.theirs, ancestor, ancestorBaseVersion } });
    } else {
      this.#base = { ...text, revision: answer.value.revision };
      if (this.#pending === pending) this.#pending = undefined;
      this.#settlesConflict = false;
      this.#update({ stored: text, authors: answer.value.authors });
    }
    return undefined;
  }
}
