import type { ReactNode } from "react";
import { NoteField } from "@/components/changes/note-field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { Action } from "@/lib/contracts/action";
import type { Vocabulary } from "@/lib/contracts/drafts";
import { RollBackFindings } from "./roll-back-findings";

interface RollBackProps {
  version: number;
  source: string;
  vocabulary: Vocabulary;
  live: number;
  waits: boolean;
  action: Action<FormData>;
}

export function RollBackDialog({ version, source, vocabulary, live, waits, action }: RollBackProps): ReactNode {
  return (
    <FormDialog
      trigger={{ variant: "primary", children: `Roll back to version ${version}` }}
      title={`Roll back to version ${version}?`}
      description={`Its file is published again as version ${live + 1}${waits ? ", once another admin approves" : ""}.`}
      submitLabel={waits ? "Propose" : "Roll back"}
      action={action}
      values={{ version: String(version), baseVersion: String(live) }}
    >
      <NoteField />
      <RollBackFindings source={source} vocabulary={vocabulary} />
    </FormDialog>
  );
}
