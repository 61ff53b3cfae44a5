import type { ReactNode } from "react";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import type { Action } from "@/lib/contracts/action";
import { MAX_OWNER_APPROVAL_RULES, type OwnerApproval } from "@/lib/contracts/agents";

interface OwnerApprovalProps {
  status: OwnerApproval;
  /** Absent for a viewer who may not publish. */
  allow: Action<FormData> | undefined;
}

const SETTING = <code>approval.allow_requester: true</code>;

function AllowButton({ status, allow, ruleIds }: OwnerApprovalProps & { ruleIds: string[] }): ReactNode {
  if (!allow || ruleIds.length === 0 || ruleIds.length > MAX_OWNER_APPROVAL_RULES) return null;
  return (
    <FormDialog
      trigger={{ size: "small", children: "Let owners approve" }}
      title="Let owners approve?"
      description={
        <>
          This publishes the policy with {SETTING} on the rules below. Under them, the owner of any agent can approve
          its requests. Each rule’s quorum and groups still apply.
        </>
      }
      submitLabel="Publish"
      needsConfirmKey
      action={allow}
      values={{ ruleIds: ruleIds.join(" "), baseVersion: String(status.policyVersion) }}
    >
      <ul aria-label="Rules" className="list-disc pl-5 font-mono text-code wrap-anywhere">
        {ruleIds.map((ruleId) => (
          <li key={ruleId}>{ruleId}</li>
        ))}
      </ul>
    </FormDialog>
  );
}

/** For the owner of an agent that is being connected. */
export function OwnerApprovalSetup({ status, allow }: OwnerApprovalProps): ReactNode {
  const { allowingRuleIds, refusingRuleIds } = status;
  if (refusingRuleIds.length === 0 && allowingRuleIds.length > 0) {
    return (
      <Notice tone="good">
        You own this agent, and the rules let you approve its requests, except those that need other groups.
      </Notice>
    );
  }
  return (
    <Notice title="Working alone?" action={<AllowButton status={status} allow={allow} ruleIds={refusingRuleIds} />}>
      You own this agent, so someone else must approve its requests. To approve them yourself, set {SETTING} on the
      rules that ask for approval.
      {refusingRuleIds.length === 0 && " No rule does yet. Once one does, you can set it here in one step."}
    </Notice>
  );
}

interface OwnerApprovalHelpProps extends Omit<OwnerApprovalProps, "status"> {
  /** Undefined if the viewer no longer owns the agent. */
  status: OwnerApproval | undefined;
  ruleId: string;
}

/** For an owner who is looking at a pending request that `ruleId` held without `allow_requester`. */
export function OwnerApprovalHelp({ status, allow, ruleId }: OwnerApprovalHelpProps): ReactNode {
  if (!status) return null;
  if (status.allowingRuleIds.includes(ruleId)) {
    return (
      <Notice tone="good" title="You can approve the next one">
        Rule <code>{ruleId}</code> now lets owners approve. This request keeps the terms that it was made under, so have
        the agent ask again.
      </Notice>
    );
  }
  if (!status.refusingRuleIds.includes(ruleId)) return null;
  return (
    <Notice title="Working alone?" action={<AllowButton status={status} allow={allow} ruleIds={[ruleId]} />}>
      {allow ? "Set" : "Ask an admin to set"} {SETTING} on rule <code>{ruleId}</code>, then have the agent ask again.
    </Notice>
  );
}
