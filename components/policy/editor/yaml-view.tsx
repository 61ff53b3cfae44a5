import { setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { Transaction, type Extension, type Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useEffect, useEffectEvent, useMemo, useRef, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { Card } from "@/components/ui/card";
import { findReplacement } from "@/lib/policy/edit/replacement";
import { cleanText } from "@/lib/policy/source/read";
import { counted } from "@/lib/policy/text";
import type { Check } from "../worker/tasks";
import type { DraftState } from "./use-draft";
import { yamlSetup } from "./yaml-setup";

type Remark = Pick<Diagnostic, "severity" | "message"> & { line?: number; column?: number };

function remarksOf({ findings, tests, ruleLines, testLines }: Check): Remark[] {
  const failed = tests.filter(({ passed }) => !passed);
  return [
    ...findings.map(({ severity, message, ruleIndex }) => ({ severity, message, line: ruleLines[ruleIndex] })),
    ...failed.map(({ message, testIndex }): Remark => ({ severity: "error", message, line: testLines[testIndex] })),
  ];
}

function rangeOf(text: Text, { line = 1, column }: Remark): { from: number; to: number } {
  const { from, to, text: content } = text.line(Math.min(line, text.lines));
  return { from: Math.min(from + (column ? column - 1 : Math.max(content.search(/\S/), 0)), to), to };
}

export default function YamlView({ draft }: { draft: DraftState }): ReactNode {
  const { source, errors, check, isChecked } = draft;
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  const typed = useRef<string>(undefined);

  const create = useEffectEvent(
    (extension: Extension) =>
      new EditorView({
        parent: parent.current ?? undefined,
        doc: cleanText(source),
        extensions: [yamlSetup(), extension],
      }),
  );
  // At once, or a draft that lags behind the keys would be written back over them.
  const onTyped = useEffectEvent((text: string) => flushSync(() => draft.typeSource(text)));
  useEffect(() => {
    const listener = EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (docChanged && !transactions.some((one) => one.annotation(Transaction.remote)))
        onTyped((typed.current = state.doc.toString()));
    });
    const view = (editor.current = create(listener));
    return () => view.destroy();
  }, []);

  useEffect(() => {
    const view = editor.current;
    if (!view || source === typed.current) return;
    typed.current = undefined;
    // The smallest replacement, so that an undo leaves the cursor and the scrolling where the change is.
    const changes = findReplacement(view.state.doc.toString(), cleanText(source));
    if (changes.from === changes.to && changes.insert === "") return;
    view.dispatch({
      changes,
      selection: { anchor: changes.from },
      scrollIntoView: true,
      annotations: Transaction.remote.of(true),
    });
  }, [source]);

  const remarks = useMemo(
    () =>
      errors?.map((error): Remark => ({ ...error, severity: "error" })) ??
      (isChecked && check ? remarksOf(check) : undefined),
    [errors, check, isChecked],
  );
  useEffect(() => {
    const view = editor.current;
    if (view && remarks)
      view.dispatch(
        setDiagnostics(
          view.state,
          remarks.map((one) => ({ ...one, ...rangeOf(view.state.doc, one) })),
        ),
      );
  }, [remarks]);

  function goTo(remark: Remark): void {
    const view = editor.current;
    view?.dispatch({ selection: { anchor: rangeOf(view.state.doc, remark).from }, scrollIntoView: true });
    view?.focus();
  }

  return (
    <Card flush>
      <div ref={parent} />
      {errors && (
        <div className="sticky bottom-0 z-[300] max-h-40 overflow-y-auto border-t bg-danger-soft py-2">
          <p role="alert" className="px-4 font-semibold text-danger">
            {counted(errors.length, "error")}. The live policy is not affected.
          </p>
          <ul aria-label="Errors">
            {remarks?.map((remark, position) => (
              <li key={position}>
                <button
                  type="button"
                  className="w-full px-4 py-1 text-left wrap-anywhere -outline-offset-2"
                  onClick={() => goTo(remark)}
                >
                  <span className="link">Line {remark.line}</span>: {remark.message}
                </button>
              </li>
            ))}
          </ul>
        </div>
      )}
    </Card>
  );
}
