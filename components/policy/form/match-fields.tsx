import { Plus } from "lucide-react";
import { useMemo, useRef, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { Button } from "@/components/ui/button";
import { Fieldset } from "@/components/ui/fields";
import type { Vocabulary } from "@/lib/contracts/drafts";
import { compileGlob } from "@/lib/policy/glob";
import { counted, series, suggestion } from "@/lib/policy/text";
import { CompletingField } from "./completing-field";
import { argumentsOf, capabilitiesMatching } from "./completions";
import { ConditionRow } from "./condition-row";
import { conditionFields, type ConditionFields, type RuleFields } from "./rule-fields";

interface MatchFieldsProps {
  fields: RuleFields;
  vocabulary: Vocabulary;
  onChange: (change: Partial<RuleFields>) => void;
}

function reachOf(glob: string, names: string[]): string {
  if (glob === "") return "A full name, or a pattern such as payments.refund*.";
  if (names.length === 0) return "Matches nothing in the catalog.";
  return `Matches ${counted(names.length, "capability", "capabilities")}: ${series(names, "and", 4)}.`;
}

function findUnknownAgent(glob: string, agents: readonly string[]): string | undefined {
  if (glob === "" || glob === "*" || agents.some(compileGlob(glob))) return undefined;
  return `Matches no agent, so the rule applies to no request yet.${suggestion(glob, agents)}`;
}

/** Which requests a rule is about. */
export function MatchFields({ fields, vocabulary: { namespaces, agents }, onChange }: MatchFieldsProps): ReactNode {
  const { conditions } = fields;
  const glob = fields.capability.trim();
  const names = useMemo(
    () => [...namespaces.map(({ name }) => `${name}.*`), ...capabilitiesMatching(namespaces, "*").keys()],
    [namespaces],
  );
  const matched = useMemo(() => capabilitiesMatching(namespaces, glob), [namespaces, glob]);
  const known = useMemo(() => argumentsOf(matched.values()), [matched]);
  const rows = useRef<HTMLDivElement>(null);
  const addButton = useRef<HTMLButtonElement>(null);

  function add(source: ConditionFields["source"]): void {
    const added = conditionFields((conditions.at(-1)?.key ?? 0) + 1, source, "", { op: "eq" });
    flushSync(() => onChange({ conditions: [...conditions, added] }));
    rows.current?.lastElementChild?.querySelector("input")?.focus();
  }

  return (
    <>
      <div className="grid items-start gap-3 sm:grid-cols-3">
        <CompletingField
          required
          label="Capability"
          className="wrap-anywhere sm:col-span-2"
          hint={reachOf(glob, [...matched.keys()])}
          value={fields.capability}
          choices={names}
          onChange={(capability) => onChange({ capability })}
        />
        <CompletingField
          label="Agent"
          className="wrap-anywhere"
          hint="A name or pattern. Empty for any."
          error={findUnknownAgent(fields.agent.trim(), agents)}
          value={fields.agent}
          choices={agents}
          onChange={(agent) => onChange({ agent })}
        />
      </div>
      <Fieldset legend="Conditions, all of which must hold">
        <div ref={rows} className="flex flex-col gap-2 empty:hidden">
          {conditions.map((condition, index) => (
            <ConditionRow
              key={condition.key}
              number={index + 1}
              condition={condition}
              known={known}
              onChange={(change) => onChange({ conditions: conditions.with(index, { ...condition, ...change }) })}
              onRemove={() => {
                onChange({ conditions: conditions.toSpliced(index, 1) });
                addButton.current?.focus();
              }}
            />
          ))}
        </div>
        <div className="flex flex-wrap gap-2">
          <Button ref={addButton} size="small" onClick={() => add("args")}>
            <Plus />
            Test an argument
          </Button>
          <Button size="small" onClick={() => add("context")}>
            <Plus />
            Test the context
          </Button>
        </div>
      </Fieldset>
    </>
  );
}
