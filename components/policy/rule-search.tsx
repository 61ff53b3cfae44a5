import { useDeferredValue, useMemo, type ReactNode } from "react";
import { TextField } from "@/components/ui/fields";
import { describeRule } from "@/lib/policy/describe";
import { compileGlob } from "@/lib/policy/glob";
import type { Rule } from "@/lib/policy/policy";
import { counted } from "@/lib/policy/text";

export type PlacedRule = { index: number; rule: Rule };

export const idOf = ({ rule }: PlacedRule): string => rule.id;

const searchTexts = new WeakMap<Rule, string>();

function searchText(rule: Rule): string {
  const { id, effect, reason, reason_code, disabled, match } = rule;
  const parts = (): unknown[] => [
    id,
    effect,
    reason,
    reason_code,
    disabled && "disabled",
    describeRule(rule),
    ...valuesOf(match),
  ];
  const text = searchTexts.get(rule) ?? parts().filter(Boolean).join(" ").toLowerCase();
  searchTexts.set(rule, text);
  return text;
}

/** A sentence shortens a long list, but each of its values can be searched for. */
function valuesOf({ args, context }: Rule["match"]): (string | undefined)[] {
  return [args, context].flatMap((conditions = {}) => Object.values(conditions).flat()).flatMap(({ value }) => value);
}

/** The rules that hold every word of the query. A capability's full name also finds the globs that match it. */
export function useRuleSearch(rules: readonly Rule[], typed: string): PlacedRule[] {
  const query = useDeferredValue(typed);
  return useMemo(() => {
    const words = query.split(/\s+/).filter(Boolean);
    const holds = (rule: Rule, word: string): boolean =>
      searchText(rule).includes(word.toLowerCase()) || (word.includes(".") && compileGlob(rule.match.capability)(word));
    return rules.map((rule, index) => ({ index, rule })).filter(({ rule }) => words.every((word) => holds(rule, word)));
  }, [rules, query]);
}

interface RuleSearchProps {
  query: string;
  onChange: (query: string) => void;
  shown: number;
  total: number;
  children?: ReactNode;
}

export function RuleSearch({ query, onChange, shown, total, children }: RuleSearchProps): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2 border-b px-3 py-2 sm:px-4">
      <TextField
        label="Search rules"
        hideLabel
        type="search"
        placeholder="Search rules"
        value={query}
        onChange={(event) => onChange(event.target.value)}
        className="max-sm:w-full sm:w-72"
      />
      <p role="status" className="grow basis-20 text-xs text-muted">
        {shown < total && `${shown.toLocaleString("en-US")} of `}
        {counted(total, "rule")}. The first match decides.
      </p>
      {children}
    </div>
  );
}

export function NoRules({ isSearch, children }: { isSearch: boolean; children: string }): ReactNode {
  return (
    <p className="px-4 py-10 text-center text-muted">{isSearch ? "No rule matches. Try fewer words." : children}</p>
  );
}
