import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Card } from "@/components/ui/card";
import { Checkbox, Select, TextArea } from "@/components/ui/fields";
import { Form, SubmitButton } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { Time } from "@/components/ui/time";
import type { Action } from "@/lib/contracts/action";
import { type ApprovalDetail, MAX_REASON_LENGTH, type Remark } from "@/lib/contracts/approvals";

export type RemarkActions = Record<"comment" | "reroute", Action<FormData>>;

function headlineOf(remark: Remark): string {
  if (remark.kind === "escalation") return `Escalated to ${remark.group}`;
  return remark.kind === "reroute" ? `${remark.author} re-routed it to ${remark.group}` : remark.author;
}

export function Discussion({ approval, actions }: { approval: ApprovalDetail; actions: RemarkActions }): ReactNode {
  const { id, remarks, isRestricted, mayComment, rerouteChoices, requirement } = approval;
  if (remarks.length === 0 && !mayComment) return null;
  const hint =
    requirement.groups.length > 0
      ? `Always so for a group other than ${requirement.groups.join(", ")}.`
      : "Otherwise any reviewer can still decide.";
  return (
    <Card
      title="Discussion"
      description="The agent cannot read this"
      actions={
        rerouteChoices.length > 0 && (
          <FormDialog
            trigger={{ size: "small", children: "Re-route" }}
            title="Ask another group"
            description="What the rule demands still holds, and the deadline stays."
            submitLabel="Ask them"
            action={actions.reroute}
            values={{ id }}
          >
            <Select label="Group" name="group">
              {rerouteChoices.map((group) => (
                <option key={group}>{group}</option>
              ))}
            </Select>
            <Checkbox label="One of them must approve" name="required" hint={hint} defaultChecked />
            <TextArea label="Note" name="text" maxLength={MAX_REASON_LENGTH} required />
          </FormDialog>
        )
      }
    >
      {remarks.length > 0 && (
        <ul aria-label="Discussion" className="flex flex-col gap-3">
          {remarks.map((remark, position) => (
            <li key={position}>
              <p className="flex flex-wrap items-baseline gap-x-2 wrap-anywhere">
                <span className="font-medium">{headlineOf(remark)}</span>
                <span className="text-xs text-muted">
                  <Time at={remark.at} />
                </span>
              </p>
              {"text" in remark &&
                (remark.text === null ? (
                  <span className="text-muted">
                    {isRestricted ? "The text is hidden from you." : "The text has been erased."}
                  </span>
                ) : (
                  <MarkedText text={remark.text} />
                ))}
            </li>
          ))}
        </ul>
      )}
      {mayComment && (
        <Form action={actions.comment} values={{ id }}>
          <div className="flex items-end gap-2">
            <TextArea
              hideLabel
              label="Comment"
              placeholder="Add a comment"
              name="text"
              rows={1}
              className="grow"
              maxLength={MAX_REASON_LENGTH}
              required
            />
            <SubmitButton variant="secondary">Post</SubmitButton>
          </div>
        </Form>
      )}
    </Card>
  );
}
