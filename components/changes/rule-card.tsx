import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { FormDialog } from "@/components/ui/form-dialog";
import { RevisionField } from "@/components/ui/revision-field";
import type { Action } from "@/lib/contracts/action";
import type { SecondAdminRule } from "@/lib/contracts/changes";
import { NoteField } from "./note-field";

export function GuardedChanges(): ReactNode {
  return (
    <ul className="list-disc pl-5 text-muted">
      <li>Publishing a policy, or rolling back to an earlier one</li>
      <li>Adding or changing a capability that a live rule would allow or only warn about</li>
      <li>Adding, promoting, demoting, disabling or enabling an admin</li>
      <li>Giving anyone a role or a group, or enabling their account</li>
      <li>Letting in someone whom an admin invited or reset</li>
      <li>Changing an agent’s owner</li>
      <li>Setting an executor, or removing a vault pattern</li>
    </ul>
  );
}

function standing({ isOn, isInForce }: SecondAdminRule): { badge: ReactNode; lead: string } {
  if (isInForce)
    return {
      badge: <Badge tone="good">In force</Badge>,
      lead: "These changes, and turning this rule off, take a second admin’s approval:",
    };
  if (!isOn)
    return { badge: <Badge tone="caution">Off</Badge>, lead: "One admin alone can make all of these changes:" };
  return { badge: <Badge>Needs two admins</Badge>, lead: "Once there are two active admins, these will take both:" };
}

/** `setRule` is given to admins only. */
export function RuleCard({
  rule,
  revision,
  setRule,
}: {
  rule: SecondAdminRule;
  revision: string;
  setRule?: Action<FormData>;
}): ReactNode {
  const { badge, lead } = standing(rule);
  const verb = rule.isOn ? "Turn off" : "Turn on";
  return (
    <Card
      title={<span className="flex flex-wrap items-center gap-2">Second-admin rule {badge}</span>}
      actions={
        setRule && (
          <FormDialog
            trigger={{ size: "small", children: verb }}
            title={`${verb} the second-admin rule?`}
            description={
              rule.isInForce ? "Another admin must approve this." : "This is logged and takes effect at once."
            }
            submitLabel={rule.isInForce ? "Propose" : verb}
            destructive={rule.isOn}
            action={setRule}
            values={{ required: String(!rule.isOn) }}
          >
            <RevisionField revision={revision} />
            <NoteField />
          </FormDialog>
        )
      }
    >
      <div className="flex flex-col gap-1.5">
        <p>{lead}</p>
        <GuardedChanges />
      </div>
      <p className="text-xs text-muted">The command line skips the second admin. The log names it as the operator.</p>
    </Card>
  );
}
