import { Plus } from "lucide-react";
import { useEffect, useMemo, useRef, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import type { Finding } from "@/lib/policy/analysis/finding";
import { duplicateRule, moveRule, removeItem, toggleRule } from "@/lib/policy/edit/edits";
import type { Outline } from "@/lib/policy/edit/outline";
import { counted } from "@/lib/policy/text";
import { idOf, NoRules, RuleSearch, useRuleSearch } from "../rule-search";
import { DefaultBlock, type Hits } from "../rule-summary";
import { VirtualList, type ListHandle } from "../virtual-list";
import type { Check } from "../worker/tasks";
import { MOVE_HINT_ID, RuleRow, type RuleCommands } from "./rule-row";
import type { ReadDraft } from "./use-draft";
import { useDrag } from "./use-drag";

/** The rule to scroll to and give the focus, and what to tell a screen reader. A new object each time. */
export type Spotlight = { id: string | undefined; message?: string };

interface RulesViewProps {
  draft: ReadDraft;
  hits: Hits;
  spotlight: Spotlight | undefined;
  onSpotlight: (spotlight: Spotlight) => void;
  onOpen: (index: number) => void;
  onAdd: () => void;
}

function findingsById(check: Check | undefined): Map<string | undefined, Finding[]> {
  const byId = new Map<string | undefined, Finding[]>();
  for (const finding of check?.findings ?? []) {
    const id = check?.ruleIds[finding.ruleIndex];
    byId.set(id, [...(byId.get(id) ?? []), finding]);
  }
  return byId;
}

export function RulesView({ draft, hits, spotlight, onSpotlight, onOpen, onAdd }: RulesViewProps): ReactNode {
  const { outline, check, isChecked } = draft;
  const { rules } = draft.policy;
  const [query, setQuery] = useState("");
  const shown = useRuleSearch(rules, query);
  const findings = useMemo(() => findingsById(check), [check]);
  const list = useRef<ListHandle>(null);
  const addButton = useRef<HTMLButtonElement>(null);

  const lit = useRef<Spotlight>(undefined);
  useEffect(() => {
    if (!spotlight || lit.current === spotlight) return;
    lit.current = spotlight;
    const place = shown.findIndex(({ rule }) => rule.id === spotlight.id);
    if (place === -1) return addButton.current?.focus();
    document
      .querySelector<HTMLElement>(`[data-handle="${CSS.escape(spotlight.id ?? "")}"]`)
      ?.focus({ preventScroll: true });
    list.current?.reveal(place);
  }, [spotlight, shown]);

  function apply(next: Outline, focusIndex: number, message: string, options?: { deleted: string }): void {
    draft.edit(next, options);
    onSpotlight({ id: (next.rules.items[focusIndex] ?? next.rules.items.at(-1))?.value.id, message });
  }
  const commands: RuleCommands = {
    open: onOpen,
    move(from, wanted) {
      const to = Math.min(Math.max(wanted, 0), rules.length - 1);
      if (to !== from) apply(moveRule(outline, from, to), to, `Moved to position ${to + 1} of ${rules.length}.`);
    },
    duplicate: (index) => apply(duplicateRule(outline, index), index + 1, `Copied to position ${index + 2}.`),
    toggle: (index) => draft.edit(toggleRule(outline, index)),
    remove: (index) =>
      apply(removeItem(outline, "rules", index), index, `${counted(rules.length - 1, "rule")} left.`, {
        deleted: `rule ${rules[index]?.id}`,
      }),
  };
  const indexAt = (place: number): number => shown[place]?.index ?? 0;
  const [drag, startDrag] = useDrag(({ from, over }) => commands.move(indexAt(from), indexAt(over)));

  function dragRole(index: number): "source" | "above" | "below" | undefined {
    if (drag && index === indexAt(drag.from)) return "source";
    if (drag && index === indexAt(drag.over)) return drag.over < drag.from ? "above" : "below";
    return undefined;
  }

  return (
    <Card flush>
      <RuleSearch query={query} onChange={setQuery} shown={shown.length} total={rules.length}>
        <Button
          ref={addButton}
          aria-haspopup="dialog"
          onClick={() => {
            setQuery("");
            onAdd();
          }}
        >
          <Plus />
          Add rule
        </Button>
      </RuleSearch>
      <p id={MOVE_HINT_ID} hidden>
        Drag, or press the up and down arrows, Page Up, Page Down, Home or End.
      </p>
      <p aria-live="polite" className="sr-only">
        {spotlight?.message}
      </p>
      {shown.length === 0 ? (
        <NoRules isSearch={rules.length > 0}>No rules yet. Add one, or upload a policy file.</NoRules>
      ) : (
        <VirtualList ref={list} label="Rules" items={shown} keyOf={idOf} keep={spotlight?.id}>
          {({ index, rule }) => (
            <RuleRow
              index={index}
              rule={rule}
              hits={hits}
              findings={findings.get(rule.id) ?? []}
              isChecked={isChecked}
              drag={dragRole(index)}
              commands={commands}
              onDragStart={startDrag}
            />
          )}
        </VirtualList>
      )}
      <DefaultBlock hits={hits} className="pl-10! sm:pl-9! md:pr-35" />
    </Card>
  );
}
