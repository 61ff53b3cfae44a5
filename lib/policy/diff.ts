import { canonicalJson } from "@/lib/json/canonical";
import type { Policy, Rule } from "./policy";
import { countLeading } from "./sorted";

export interface RuleChange {
  id: string;
  kind: "added" | "removed" | "changed" | "moved";
  before: { index: number; rule: Rule } | null;
  after: { index: number; rule: Rule } | null;
  /** The fields that differ. */
  fields: (keyof Rule)[];
  /** A changed rule may have moved as well. */
  moved: boolean;
}

const FIELDS = ["match", "effect", "approval", "disabled", "reason", "reason_code"] as const;

/** A longest increasing subsequence: the rules that can be said to have stayed in place. */
function longestRun(numbers: number[]): Set<number> {
  const tails: number[] = [];
  const previous = new Map<number, number | undefined>();
  for (const number of numbers) {
    const low = countLeading(tails, (tail) => tail < number);
    previous.set(number, tails[low - 1]);
    tails[low] = number;
  }
  const run = new Set<number>();
  for (let number = tails.at(-1); number !== undefined; number = previous.get(number)) run.add(number);
  return run;
}

/** Pairs rules by id. Removed ones come first, then the rest in their new order. */
export function diffRules(before: Policy, after: Policy): RuleChange[] {
  const old = new Map(before.rules.map((rule, index) => [rule.id, { index, rule }]));
  const stayed = longestRun(after.rules.flatMap(({ id }) => old.get(id)?.index ?? []));
  const changes = after.rules.flatMap((rule, index): RuleChange | [] => {
    const was = old.get(rule.id) ?? null;
    old.delete(rule.id);
    const fields = was
      ? FIELDS.filter((key) => canonicalJson(was.rule[key] ?? null) !== canonicalJson(rule[key] ?? null))
      : [];
    const moved = was !== null && !stayed.has(was.index);
    if (was && fields.length === 0 && !moved) return [];
    return {
      id: rule.id,
      kind: !was ? "added" : fields.length > 0 ? "changed" : "moved",
      before: was,
      after: { index, rule },
      fields,
      moved,
    };
  });
  const removed = [...old].map(([id, was]): RuleChange => ({
    id,
    kind: "removed",
    before: was,
    after: null,
    fields: [],
    moved: false,
  }));
  return [...removed, ...changes];
}
