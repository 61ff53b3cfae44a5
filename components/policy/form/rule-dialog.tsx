import { useMemo, useState, type FormEvent, type ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { TextArea, TextField } from "@/components/ui/fields";
import { FailureNotice } from "@/components/ui/notice";
import { createShortageCheck } from "@/lib/approval/shortage";
import type { Vocabulary } from "@/lib/contracts/drafts";
import { describeRule } from "@/lib/policy/describe";
import type { Rule } from "@/lib/policy/policy";
import type { DraftRule } from "@/lib/policy/source/rule-shape";
import { quoted } from "@/lib/policy/text";
import { ApprovalFields } from "./approval-fields";
import { MatchFields } from "./match-fields";
import { OutcomeSelect } from "./outcome-select";
import { fieldsOf, readFields, type RuleFields } from "./rule-fields";

export interface RuleToEdit {
  rule: DraftRule;
  index: number;
  isNew: boolean;
}

interface RuleDialogProps extends RuleToEdit {
  rules: readonly Rule[];
  vocabulary: Vocabulary;
  onSave: (rule: DraftRule, index: number) => void;
  onClose: () => void;
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

export function RuleDialog({
  rule: original,
  index,
  isNew,
  rules,
  vocabulary,
  onSave,
  onClose,
}: RuleDialogProps): ReactNode {
  const [fields, setFields] = useState(() => fieldsOf(original));
  const [position, setPosition] = useState(`${index + 1}`);
  const [refusals, setRefusals] = useState(0);
  const change = (next: Partial<RuleFields>): void => setFields({ ...fields, ...next });
  const { rule, faults = [] } = useMemo(() => readFields(fields), [fields]);
  const twin = rules.findIndex(({ id }, at) => id === fields.id.trim() && (isNew || at !== index));
  const details =
    twin === -1 ? faults : [...faults, `Rule ${twin + 1} has the id ${quoted(fields.id.trim())} already.`];
  const missing = rule && createShortageCheck(vocabulary)(rule);
  const last = rules.length + Number(isNew);

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (rule && details.length === 0) onSave(rule, Number(position) - 1);
    else setRefusals(refusals + 1);
  }

  return (
    <Dialog wide title={isNew ? "New rule" : `Rule ${index + 1}`} onClose={onClose}>
      <form onSubmit={submit} className="flex flex-col gap-4">
        <MatchFields fields={fields} vocabulary={vocabulary} onChange={change} />
        <div className="grid items-start gap-3 sm:grid-cols-3">
          <OutcomeSelect label="Effect" value={fields.effect} onChange={(effect) => change({ effect })} />
          <TextArea
            label="Reason"
            rows={1}
            className="sm:col-span-2"
            hint="Shown to the agent and to reviewers."
            value={fields.reason}
            onChange={(event) => change({ reason: event.target.value })}
          />
        </div>
        {fields.effect === "require_approval" && (
          <ApprovalFields fields={fields} groups={vocabulary.groups} onChange={change} />
        )}
        <div className="grid items-start gap-3 sm:grid-cols-3">
          <TextField
            mono
            label="Rule id"
            hint="Keeps its hits through later edits."
            placeholder="automatic"
            value={fields.id}
            onChange={(event) => change({ id: event.target.value })}
          />
          <TextField
            mono
            label="Reason code"
            hint="Enters the decision record."
            placeholder="rule_matched"
            value={fields.reason_code}
            onChange={(event) => change({ reason_code: event.target.value })}
          />
          <TextField
            required
            label="Position"
            hint={`From 1 to ${last}. Earlier rules win.`}
            type="number"
            min={1}
            max={last}
            value={position}
            onChange={(event) => setPosition(event.target.value)}
          />
        </div>
        {refusals > 0 && details.length > 0 && (
          <div key={refusals} ref={reveal}>
            <FailureNotice
              failure={{ ok: false, code: "invalid_policy", message: "The rule is not valid yet.", details }}
            />
          </div>
        )}
        <DialogButtons>
          <div className="flex grow flex-wrap items-center justify-end gap-2">
            {missing && <p className="w-full text-xs font-medium wrap-anywhere text-caution">{missing}</p>}
            <p data-testid="rule-sentence" className="line-clamp-4 grow basis-64 text-code">
              {rule ? (
                <MarkedText text={describeRule(rule)} />
              ) : (
                <span className="text-muted">Once it is complete, the rule is read back here.</span>
              )}
            </p>

            <Button onClick={onClose}>Cancel</Button>
            <Button type="submit" variant="primary">
              {isNew ? "Add to draft" : "Apply to draft"}
            </Button>
          </div>
        </DialogButtons>
      </form>
    </Dialog>
  );
}
