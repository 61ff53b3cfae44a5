"use client";

import { useMemo, type ReactNode } from "react";
import { useSteady } from "@/components/policy/use-steady";
import { useTask } from "@/components/policy/worker/use-task";
import { Checkbox } from "@/components/ui/fields";
import { FailureNotice } from "@/components/ui/notice";
import type { Vocabulary } from "@/lib/contracts/drafts";
import { counted } from "@/lib/policy/text";

/** What today's catalog and agents make of an old version. The server checks it again. */
export function RollBackFindings(props: { source: string; vocabulary: Vocabulary }): ReactNode {
  const { namespaces, agents } = useSteady(props.vocabulary);
  const input = useMemo(() => ({ file: props.source, namespaces, agents }), [props.source, namespaces, agents]);
  const { output: check } = useTask("check", input);
  if (!check || check.status === "ready") return null;
  const isRefused = check.status === "refused";
  const message = isRefused
    ? "This version does not fit today’s catalog, so it cannot be published as it is."
    : "This version has restrictions that do not always hold.";
  return (
    <>
      <FailureNotice failure={{ ok: false, code: "policy_refused", message, details: check.obstacles }} />
      {!isRefused && (
        <Checkbox required name="acceptFindings" label={`I accept ${counted(check.obstacles.length, "finding")}`} />
      )}
    </>
  );
}
