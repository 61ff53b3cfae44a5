import { Hand } from "lucide-react";
import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { maskSecrets } from "@/lib/approval/secrets";
import { may, type Role } from "@/lib/contracts/roles";
import type { RunDetail } from "@/lib/contracts/runs";

export interface Reader {
  email: string;
  roles: readonly Role[];
}

const ENDINGS: Record<string, string> = {
  blocked: "A step was blocked, so the run stopped",
  not_approved: "A step was not approved, so the run stopped",
  model_error: "The model could not be asked",
  invalid_model_output: "The model’s answers could not be used",
  step_limit: "The run reached its step limit",
  tool_error: "A tool failed, so the run stopped",
  outcome_unknown: "The run stopped, and the outcome of its last step is unknown",
};

/** Where the run stands, and what the reader can do about it. */
export function RunNotice({ run, reader }: { run: RunDetail; reader: Reader }): ReactNode {
  const { status, code, approvalId, startedBy, steps } = run;
  const reason = run.reason && <MarkedText text={maskSecrets(run.reason).value} />;
  if (status === "completed" || status === "running") return null;
  if (status !== "suspended") {
    return (
      <Notice
        tone={code === "outcome_unknown" ? "caution" : "danger"}
        title={ENDINGS[code!] ?? `The run ${status === "denied" ? "was denied" : "failed"}`}
      >
        {reason ?? (!ENDINGS[code!] && <code className="text-code">{code}</code>)}
      </Notice>
    );
  }
  const isStarter = startedBy === reader.email;
  const isApproved = steps.at(-1)?.approval?.state === "approved";
  return (
    <Notice
      icon={Hand}
      title={isApproved ? `Step ${steps.length} is approved` : `Step ${steps.length} is waiting for approval`}
      action={
        may(reader.roles, "approvals.read") && (
          <ButtonLink size="small" href={`/approvals/${approvalId}`}>
            Open the approval
          </ButtonLink>
        )
      }
    >
      {isStarter && !isApproved && "You started this run, so you cannot approve it: another reviewer must. "}
      {reason ??
        (startedBy
          ? "The run resumes by itself once approved."
          : "The agent that started it resumes it once approved.")}
    </Notice>
  );
}
