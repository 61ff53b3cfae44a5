import { useState, type FormEvent, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/fields";
import type { Vocabulary } from "@/lib/contracts/drafts";
import { identifier } from "@/lib/contracts/identifiers";
import { MAX_PROSE_LENGTH } from "@/lib/policy/limits";
import type { PolicyTest, Rule } from "@/lib/policy/policy";
import { CompletingField } from "../form/completing-field";
import { OutcomeSelect } from "../form/outcome-select";
import { fieldsOfRequest, readRequest } from "./request-fields";
import { RequestForm } from "./request-form";

interface TestDialogProps {
  test: PolicyTest;
  rules: readonly Rule[];
  vocabulary: Vocabulary;
  onSave: (test: PolicyTest) => void;
  onClose: () => void;
}

export function TestDialog({ test, rules, vocabulary, onSave, onClose }: TestDialogProps): ReactNode {
  const [name, setName] = useState(test.name);
  const [request, setRequest] = useState(() => fieldsOfRequest(test.subject));
  const [expect, setExpect] = useState(test.expect);
  const [typedRule, setRule] = useState(test.rule ?? "");
  const { subject, faults } = readRequest(request);
  const rule = typedRule.trim();
  const ruleFault = rule ? identifier.safeParse(rule).error?.issues[0]?.message : undefined;

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (subject && !ruleFault)
      onSave({ name: name.trim() || subject.capability, subject, expect, ...(rule && { rule }) });
  }

  return (
    <Dialog
      title="Test case"
      description="It is saved in the policy file, which every role can read. Leave out secrets and personal data."
      onClose={onClose}
    >
      <form onSubmit={submit} className="flex flex-col gap-4">
        <TextField
          label="Name"
          maxLength={MAX_PROSE_LENGTH}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <RequestForm request={request} faults={faults} vocabulary={vocabulary} onChange={setRequest} />
        <div className="grid items-start gap-3 sm:grid-cols-2">
          <OutcomeSelect label="Expected outcome" value={expect} onChange={setExpect} />
          <CompletingField
            label="Deciding rule"
            hint="Empty for any."
            error={ruleFault}
            value={typedRule}
            choices={rules.map(({ id }) => id)}
            onChange={setRule}
          />
        </div>
        <DialogButtons>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary">
            Save test
          </Button>
        </DialogButtons>
      </form>
    </Dialog>
  );
}
