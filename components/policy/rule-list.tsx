"use client";

import clsx from "clsx";
import { Pencil } from "lucide-react";
import { useEffect, useMemo, useRef, useState, type ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import type { Policy } from "@/lib/policy/policy";
import { idOf, NoRules, RuleSearch, useRuleSearch } from "./rule-search";
import { DefaultBlock, Position, ROW_CLASSES, RuleSummary, type Hit } from "./rule-summary";
import { VirtualList, type ListHandle } from "./virtual-list";

interface RuleListProps {
  policy: Policy;
  hits?: readonly Hit[];
  /** The id of a rule to scroll to and mark. */
  marked?: string;
  /** Gives each rule a link to the editor. */
  isEditable?: boolean;
}

/** A policy's rules to read and search, as a card. */
export function RuleList({ policy: { rules }, hits, marked, isEditable }: RuleListProps): ReactNode {
  const [query, setQuery] = useState("");
  const shown = useRuleSearch(rules, query);
  const hitsById = useMemo(() => hits && new Map(hits.map((hit) => [hit.ruleId, hit])), [hits]);
  const list = useRef<ListHandle>(null);
  const markedIndex = rules.findIndex(({ id }) => id === marked);
  useEffect(() => {
    if (markedIndex >= 0) list.current?.reveal(markedIndex);
  }, [markedIndex]);

  return (
    <Card flush>
      <RuleSearch query={query} onChange={setQuery} shown={shown.length} total={rules.length} />
      {shown.length === 0 ? (
        <NoRules isSearch={rules.length > 0}>There are no rules, so every request is blocked.</NoRules>
      ) : (
        <VirtualList ref={list} label="Rules" items={shown} keyOf={idOf}>
          {({ index, rule }) => (
            <div className={clsx(ROW_CLASSES, rule.id === marked && "bg-accent-soft")}>
              <Position index={index} />
              <RuleSummary rule={rule} hits={hitsById} />
              {isEditable && (
                <ButtonLink
                  href={`/policy/edit?rule=${encodeURIComponent(rule.id)}`}
                  variant="ghost"
                  size="small"
                  aria-label={`Edit ${rule.id}`}
                >
                  <Pencil />
                </ButtonLink>
              )}
            </div>
          )}
        </VirtualList>
      )}
      <DefaultBlock hits={hitsById} className={clsx(isEditable && "sm:pr-15.5")} />
    </Card>
  );
}
