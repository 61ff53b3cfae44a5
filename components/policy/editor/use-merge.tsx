import { useEffect, useRef, useState, type ReactNode } from "react";
import { callAction } from "@/components/ui/call-action";
import type { Action } from "@/lib/contracts/action";
import { hasLoss, type MergeInput, type MergeReport } from "@/lib/policy/edit/merge-draft";
import { runTask } from "../worker/run-task";
import { MergeLossDialog, MergeResult } from "./merge-report";
import type { DraftState } from "./use-draft";
import { enterView } from "./views";

export interface MergeRequest extends Pick<MergeInput, "theirs" | "keepsMine"> {
  /** The default is the version that the draft is based on. */
  ancestor?: string;
  apply: (text: string) => void;
}

/** Merges another text into the draft. `output` is the question before a merge that loses something, or the result. */
export function useMerge(
  { source, baseVersion }: DraftState,
  readSource: Action<{ version: number }, string>,
  onFailure: (message: string) => void,
): { merge: (request: MergeRequest) => Promise<void>; output: ReactNode } {
  const [proposal, setProposal] = useState<{ request: MergeRequest; report: MergeReport }>();
  const [result, setResult] = useState<MergeReport>();
  const latestSource = useRef(source);
  useEffect(() => void (latestSource.current = source));

  function applyMerge(request: MergeRequest, report: MergeReport): void {
    setProposal(undefined);
    request.apply(report.text);
    setResult(report);
    if (report.clashes > 0) enterView("yaml");
  }

  async function merge(request: MergeRequest): Promise<void> {
    setProposal(undefined);
    const base = await callAction(readSource, { version: baseVersion });
    if (!base.ok) return onFailure(base.message);
    const { ancestor = base.value, theirs, keepsMine } = request;
    const { output, error } = await runTask("merge", { base: base.value, ancestor, mine: source, theirs, keepsMine });
    if (!output || latestSource.current !== source)
      return onFailure(error ?? "The draft changed meanwhile. Merge again.");
    if (hasLoss(output)) setProposal({ request, report: output });
    else applyMerge(request, output);
  }

  // A clean merge's report describes one text, and is false after an undo. Clashes are settled by editing the text.
  const isResultCurrent = result && (result.clashes > 0 ? /^<{7} /m.test(source) : result.text === source);
  const output = (
    <>
      {isResultCurrent && <MergeResult report={result} onDismiss={() => setResult(undefined)} />}
      {proposal && (
        <MergeLossDialog
          report={proposal.report}
          theirName={proposal.request.theirs.name}
          onKeep={() => void merge({ ...proposal.request, keepsMine: true })}
          onAccept={() => applyMerge(proposal.request, proposal.report)}
          onClose={() => setProposal(undefined)}
        />
      )}
    </>
  );
  return { merge, output };
}
