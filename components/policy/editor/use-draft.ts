import { useEffect, useMemo, useState, useSyncExternalStore } from "react";
import type { Draft, DraftOperation, DraftText, OpenedDraft, Vocabulary } from "@/lib/contracts/drafts";
import { rulesOf, testsOf, textOf, type Outline } from "@/lib/policy/edit/outline";
import type { LocatedError } from "@/lib/policy/parse";
import type { Policy } from "@/lib/policy/policy";
import type { Check } from "../worker/tasks";
import { useTask } from "../worker/use-task";
import { Autosave, isSame, type SaveActions, type SaveState } from "./autosave";
import { useHistory, type History, type Snapshot } from "./use-history";

/** The text is the draft. Rules, errors and findings are all read from it. */
export interface DraftState extends DraftText, Pick<SaveState, "authors" | "conflict" | "failure"> {
  history: History;
  isStored: boolean;
  /** Undefined while the text is being read, and when it has errors. */
  outline: Outline | undefined;
  policy: Policy | undefined;
  errors: LocatedError[] | undefined;
  /** The latest check, which may be of an earlier text. */
  check: Check | undefined;
  isChecked: boolean;
  checkFailure: string | undefined;
  edit(next: Outline, options?: Pick<Snapshot, "deleted">): void;
  typeSource(source: string): void;
  replace(text: DraftText, operation: DraftOperation): void;
  settleConflict(theirs: Draft, text: DraftText): void;
}

const PAUSE_MS = 200;

/**
 * An edit by form knows the rules that it makes, so the file is not read again until `wantsFile`: for its lines, and
 * so that what is reviewed comes from the very text that is published.
 */
export function useDraft(
  opened: OpenedDraft,
  { namespaces, agents }: Vocabulary,
  actions: SaveActions,
  wantsFile: boolean,
): DraftState {
  const [autosave] = useState(() => new Autosave(actions, opened));
  const saveState = (): SaveState => autosave.state;
  const { stored, authors, conflict, failure } = useSyncExternalStore(autosave.subscribe, saveState, saveState);
  const history = useHistory(opened.edits ?? opened.draft);
  const { present, reset } = history;
  const { source, baseVersion } = present;
  const isStored = isSame(stored, present);
  useEffect(() => autosave.want({ source, baseVersion }), [autosave, source, baseVersion]);
  useEffect(() => void autosave.catchUp().then((text) => text && reset(text)), [autosave, reset]);
  useEffect(() => {
    if (isStored) return;
    const warn = (event: Event): void => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [isStored]);

  const file = useMemo(() => ({ text: source }), [source]);
  const mustRead = wantsFile || !present.outline;
  const reading = useTask("read", mustRead ? file : undefined, history.canUndo ? PAUSE_MS : 0);
  const read = reading.isCurrent ? reading.output : undefined;
  const outline = read ? (read.ok ? read.outline : undefined) : present.outline;
  const policy = useMemo(() => outline && { rules: rulesOf(outline) }, [outline]);
  const contents = useMemo(() => policy && outline && { policy, tests: testsOf(outline) }, [policy, outline]);
  const toCheck = mustRead ? read && source : contents;
  const checkInput = useMemo(
    () => (toCheck ? { file: toCheck, namespaces, agents } : undefined),
    [toCheck, namespaces, agents],
  );
  const checking = useTask("check", checkInput, mustRead ? 0 : PAUSE_MS);

  return {
    source,
    baseVersion,
    history,
    isStored,
    authors,
    conflict,
    failure,
    outline,
    policy,
    errors: read && !read.ok ? read.errors : undefined,
    check: checking.output ?? undefined,
    isChecked: checking.isCurrent && !checking.error,
    checkFailure: reading.error ?? checking.error,
    edit: (next, options) =>
      history.push({ source: textOf(next), baseVersion, outline: next, ...options }, { outlineBefore: outline }),
    typeSource: (typed) => history.push({ source: typed, baseVersion }, { outlineBefore: outline, isTyping: true }),
    replace(text, operation) {
      if (isSame(present, text)) return;
      autosave.setOperation(operation);
      history.push(text, { outlineBefore: outline });
    },
    settleConflict(theirs, text) {
      history.reset(text);
      autosave.settle(theirs, text);
    },
  };
}

/** True while the latest edits are on their way to the server. Replacing the text then would leave them no revision. */
export function isSaving({ isStored, failure }: DraftState): boolean {
  return !isStored && !failure;
}

/** A draft whose text could be read. */
export type ReadDraft = DraftState & { outline: Outline; policy: Policy };

export function isRead(draft: DraftState): draft is ReadDraft {
  return draft.outline !== undefined;
}
