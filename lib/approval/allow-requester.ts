import { replaceRule } from "@/lib/policy/edit/edits";
import { outlineOf, textOf } from "@/lib/policy/edit/outline";

/** Returns `source` with `approval.allow_requester` set on `ruleIds`, or undefined if one has no such approval. */
export function allowRequester(source: string, ruleIds: readonly string[]): string | undefined {
  const outlined = outlineOf(source);
  if (!outlined.ok) return undefined;
  let { outline } = outlined;
  for (const ruleId of ruleIds) {
    const index = outline.rules.items.findIndex(({ value }) => value.id === ruleId);
    const rule = outline.rules.items[index]?.value;
    if (!rule?.approval) return undefined;
    outline = replaceRule(outline, index, { ...rule, approval: { ...rule.approval, allow_requester: true } });
  }
  return textOf(outline);
}
