import type { RuleChange } from "@/lib/policy/diff";
import { counted, series } from "@/lib/policy/text";

const LABELS = { removed: "Removed", changed: "Changed", moved: "Moved", added: "Added" };

/** For example "Removed 2 rules: a and b. Added 1 rule: c." */
export function summarizeRuleChanges(changes: readonly RuleChange[]): string {
  const sentences = Object.entries(LABELS).flatMap(([kind, label]) => {
    const ids = changes.filter((change) => change.kind === kind).map(({ id }) => id);
    return ids.length > 0 ? `${label} ${counted(ids.length, "rule")}: ${series(ids, "and")}.` : [];
  });
  return sentences.join(" ") || "No rule changed.";
}

/** For example "you and ada@example.com". */
export function formatAuthors(authors: readonly string[], ownEmail: string): string {
  return series(
    authors.map((author) => (author === ownEmail ? "you" : author)),
    "and",
    Infinity,
  );
}
