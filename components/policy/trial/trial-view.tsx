import { FlaskConical, History } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Notice } from "@/components/ui/notice";
import type { PastRequest, Vocabulary } from "@/lib/contracts/drafts";
import { addTest } from "@/lib/policy/edit/edits";
import type { PolicyTest } from "@/lib/policy/policy";
import type { ReadDraft } from "../editor/use-draft";
import { capabilitiesMatching } from "../form/completions";
import { useTask } from "../worker/use-task";
import { Explanation } from "./explanation";
import { HistoryDialog, type ListPast } from "./history-dialog";
import { fieldsOfRequest, readRequest, type RequestFields } from "./request-fields";
import { RequestForm } from "./request-form";
import { TestDialog } from "./test-dialog";

interface TrialViewProps {
  draft: ReadDraft;
  vocabulary: Vocabulary;
  request: RequestFields;
  onRequest: (request: RequestFields) => void;
  listPast: ListPast;
  onShowRule: (id: string) => void;
}

const PAUSE_MS = 150;

export function TrialView({ draft, vocabulary, request, onRequest, listPast, onShowRule }: TrialViewProps): ReactNode {
  const { policy } = draft;
  const { namespaces } = vocabulary;
  const [isPicking, setPicking] = useState(false);
  const [newTest, setNewTest] = useState<PolicyTest>();
  const [remark, setRemark] = useState<{ about: RequestFields; text: string }>();
  const { subject, faults } = useMemo(() => readRequest(request), [request]);
  const input = useMemo(() => subject && { policy, namespaces, subject }, [policy, namespaces, subject]);
  const { output, error, isCurrent } = useTask("explain", input, PAUSE_MS);

  function pick(past: PastRequest): void {
    const about = fieldsOfRequest(past.subject);
    onRequest(about);
    setPicking(false);
    const text =
      "Only the capability and agent were filled in. Reading a request's arguments takes the auditor role, and they may have been erased or be very long.";
    if (!past.isWhole) setRemark({ about, text });
  }

  return (
    <div className="grid items-start gap-5 xl:grid-cols-2">
      <Card
        title="Request"
        description="Nothing runs and nothing is logged."
        actions={
          <Button aria-haspopup="dialog" onClick={() => setPicking(true)}>
            <History />
            Pick from history
          </Button>
        }
      >
        <RequestForm request={request} faults={faults} vocabulary={vocabulary} onChange={onRequest} />
        {remark?.about === request && <Notice>{remark.text}</Notice>}
      </Card>
      <div aria-busy={!!subject && !isCurrent} className="flex min-w-0 flex-col gap-5 aria-busy:cursor-progress">
        {error && <Notice tone="danger">{error}</Notice>}
        {subject && output ? (
          <Explanation
            {...output}
            rules={policy.rules}
            onShowRule={onShowRule}
            actions={
              <Button
                aria-haspopup="dialog"
                disabled={!isCurrent}
                onClick={() => setNewTest({ name: subject.capability, subject, expect: output.verdict.decision })}
              >
                Save as a test case
              </Button>
            }
          />
        ) : (
          <Card>
            <EmptyState icon={FlaskConical} title="Try a request on the draft">
              Enter a capability and its arguments to see the verdict, and why each earlier rule did not match.
            </EmptyState>
          </Card>
        )}
      </div>
      {isPicking && (
        <HistoryDialog
          capabilities={[...capabilitiesMatching(namespaces, "*").keys()]}
          listPast={listPast}
          onPick={pick}
          onClose={() => setPicking(false)}
        />
      )}
      {newTest && (
        <TestDialog
          test={newTest}
          rules={policy.rules}
          vocabulary={vocabulary}
          onClose={() => setNewTest(undefined)}
          onSave={(test) => {
            draft.edit(addTest(draft.outline, test));
            setNewTest(undefined);
            setRemark({ about: request, text: "Saved with the draft's tests." });
          }}
        />
      )}
    </div>
  );
}
