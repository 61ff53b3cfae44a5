import { Pencil, Play, Plus, Trash2 } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import type { Vocabulary } from "@/lib/contracts/drafts";
import { addTest, removeItem, replaceTest } from "@/lib/policy/edit/edits";
import { testsOf } from "@/lib/policy/edit/outline";
import type { PolicyTest } from "@/lib/policy/policy";
import { quoted } from "@/lib/policy/text";
import { IconButton } from "../editor/icon-button";
import type { ReadDraft } from "../editor/use-draft";
import { enterView } from "../editor/views";
import { fieldsOfRequest, type RequestFields } from "./request-fields";
import { TestDialog } from "./test-dialog";
import { TestList } from "./test-list";

interface TestsViewProps {
  draft: ReadDraft;
  vocabulary: Vocabulary;
  onTry: (request: RequestFields) => void;
}

const BLANK_TEST: PolicyTest = { name: "", subject: { agent: "", capability: "", args: {} }, expect: "block" };

export function TestsView({ draft, vocabulary, onTry }: TestsViewProps): ReactNode {
  const { outline } = draft;
  const tests = testsOf(outline);
  const [editing, setEditing] = useState<number>();
  const addButton = useRef<HTMLButtonElement>(null);

  function explain({ subject }: PolicyTest): void {
    onTry(fieldsOfRequest(subject));
    enterView("try");
  }

  function remove(index: number): void {
    draft.edit(removeItem(outline, "tests", index), { deleted: `test ${quoted(tests[index]?.name ?? "")}` });
    addButton.current?.focus();
  }

  return (
    <>
      <TestList
        tests={tests}
        results={draft.isChecked ? draft.check?.tests : undefined}
        actions={
          <Button ref={addButton} aria-haspopup="dialog" onClick={() => setEditing(tests.length)}>
            <Plus />
            Add test
          </Button>
        }
        controls={(test, index) => (
          <>
            <IconButton icon={Play} label={`Try ${test.name}`} onClick={() => explain(test)} />
            <IconButton icon={Pencil} label={`Edit ${test.name}`} onClick={() => setEditing(index)} />
            <IconButton icon={Trash2} label={`Delete ${test.name}`} onClick={() => remove(index)} />
          </>
        )}
      />
      {editing !== undefined && (
        <TestDialog
          test={tests[editing] ?? BLANK_TEST}
          rules={draft.policy.rules}
          vocabulary={vocabulary}
          onClose={() => setEditing(undefined)}
          onSave={(test) => {
            draft.edit(editing < tests.length ? replaceTest(outline, editing, test) : addTest(outline, test));
            setEditing(undefined);
          }}
        />
      )}
    </>
  );
}
