import { useState, type FormEvent, type ReactNode } from "react";
import { BacktestPanel } from "@/components/backtest/backtest-panel";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Checkbox, TextArea } from "@/components/ui/fields";
import { FailureNotice, Notice } from "@/components/ui/notice";
import type { ActionFailure } from "@/lib/contracts/action";
import type { Vocabulary } from "@/lib/contracts/drafts";
import { testsOf } from "@/lib/policy/edit/outline";
import type { Policy } from "@/lib/policy/policy";
import { counted } from "@/lib/policy/text";
import { PolicyDiff } from "../policy-diff";
import { TestList } from "../trial/test-list";
import type { Check } from "../worker/tasks";
import { FindingList } from "./findings-view";
import type { MoveRule } from "./remedy";
import type { ShowRule } from "./rule-heading";
import { ShortStaffed } from "./short-staffed";
import type { ReadDraft } from "./use-draft";

export interface LiveVersion {
  version: number;
  source: string;
  policy: Policy;
}

interface ReviewViewProps {
  draft: ReadDraft;
  check: Check;
  live: LiveVersion;
  vocabulary: Vocabulary;
  needsSecondAdmin: boolean;
  note: string;
  onNote: (note: string) => void;
  onShowRule: ShowRule;
  onMove: MoveRule;
  onPublish: (acceptFindings: boolean) => Promise<ActionFailure | undefined>;
}

/** Why the draft cannot be published now. The server checks all of this again. */
function obstacleTo({ draft, check, live }: ReviewViewProps): string | undefined {
  if (draft.conflict) return "Settle the conflict above first.";
  if (draft.baseVersion < live.version) return `Merge version ${live.version} in first.`;
  if (draft.source === live.source) return "The draft is the same as the live version.";
  if (check.findings.some(({ severity }) => severity === "error"))
    return "Fix the errors at the top of this page first.";
  if (check.status === "refused") return "Every saved test must pass first.";
  return undefined;
}

export function ReviewView(props: ReviewViewProps): ReactNode {
  const { draft, check, live, vocabulary, needsSecondAdmin, note, onNote, onShowRule, onMove, onPublish } = props;
  const [isAccepted, setAccepted] = useState(false);
  const [isSending, setSending] = useState(false);
  const [failure, setFailure] = useState<ActionFailure>();
  const serious = check.findings.filter(({ severity, needsAcceptance }) => severity === "error" || needsAcceptance);
  const doubts = serious.filter(({ needsAcceptance }) => needsAcceptance).length;
  const obstacle = obstacleTo(props);

  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault();
    if (isSending) return;
    setSending(true);
    const refusal = await onPublish(isAccepted);
    setFailure(refusal);
    setSending(!refusal);
  }

  return (
    <>
      {serious.length > 0 && (
        <Card flush title="Findings that stand in the way">
          <FindingList rules={draft.policy.rules} findings={serious} onShowRule={onShowRule} onMove={onMove} />
        </Card>
      )}
      <ShortStaffed rules={draft.policy.rules} staffing={vocabulary} onShowRule={onShowRule} />
      <PolicyDiff before={live.policy} after={draft.policy} namespaces={vocabulary.namespaces} />
      <BacktestPanel source={draft.source} />
      <TestList tests={testsOf(draft.outline)} results={check.tests} />
      <Card
        title={`Publish as version ${live.version + 1}`}
        description={
          needsSecondAdmin
            ? "It goes live once another admin approves exactly these rules."
            : "It applies to the very next request."
        }
      >
        <form onSubmit={(event) => void submit(event)} className="flex flex-col gap-4">
          <TextArea
            label="Note"
            hint="What changes, and why. It is kept with the version."
            rows={2}
            value={note}
            onChange={(event) => onNote(event.target.value)}
          />
          {doubts > 0 && (
            <Checkbox
              label={`I accept ${counted(doubts, "finding")} about restrictions that do not always hold`}
              checked={isAccepted}
              onChange={(event) => setAccepted(event.target.checked)}
            />
          )}
          {obstacle && <Notice tone="caution">{obstacle}</Notice>}
          {failure && <FailureNotice failure={failure} />}
          <Button
            type="submit"
            variant="primary"
            className="self-start"
            aria-busy={isSending || undefined}
            disabled={!!obstacle || !draft.isStored || (doubts > 0 && !isAccepted)}
          >
            {needsSecondAdmin ? "Send for approval" : "Publish"}
          </Button>
        </form>
      </Card>
    </>
  );
}
