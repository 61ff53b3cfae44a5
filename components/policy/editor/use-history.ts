import { useCallback, useState } from "react";
import type { DraftText } from "@/lib/contracts/drafts";
import type { Outline } from "@/lib/policy/edit/outline";

export interface Snapshot extends DraftText {
  /** Set if the edit that made the text also knew its rules. */
  outline?: Outline;
  /** The rule or test that this step deleted, such as "rule reads". */
  deleted?: string;
}

export interface History {
  present: Snapshot;
  canUndo: boolean;
  canRedo: boolean;
  /** Steps of typing that follow one another are undone together. */
  push(next: Snapshot, options?: { outlineBefore?: Outline; isTyping?: boolean }): void;
  /** Starts afresh, so that no undo can take back what someone else wrote. */
  reset(present: Snapshot): void;
  undo(): void;
  redo(): void;
}

type State = { past: Snapshot[]; present: Snapshot; future: Snapshot[]; typedAt?: number };

const MAX_STEPS = 100;
const TYPING_PAUSE_MS = 1500;

export function useHistory(initial: Snapshot): History {
  const [{ past, present, future }, setState] = useState<State>({ past: [], present: initial, future: [] });
  const push: History["push"] = useCallback((next, { outlineBefore, isTyping } = {}) => {
    const typedAt = isTyping ? Date.now() : undefined;
    setState((state) => {
      const continues = typedAt && state.typedAt && typedAt - state.typedAt < TYPING_PAUSE_MS;
      const before = { outline: outlineBefore, ...state.present };
      return {
        past: continues ? state.past : [...state.past, before].slice(-MAX_STEPS),
        present: next,
        future: [],
        typedAt,
      };
    });
  }, []);
  return {
    present,
    canUndo: past.length > 0,
    canRedo: future.length > 0,
    push,
    reset: useCallback((snapshot: Snapshot) => setState({ past: [], present: snapshot, future: [] }), []),
    undo() {
      const previous = past.at(-1);
      if (previous) setState({ past: past.slice(0, -1), present: previous, future: [present, ...future] });
    },
    redo() {
      const [next, ...later] = future;
      if (next) setState({ past: [...past, present], present: next, future: later });
    },
  };
}
