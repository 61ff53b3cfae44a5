import { replaceRule } from "./edits";
import { outlineOf, textOf } from "./outline";

/** The file with one `require_approval` rule turned into `warn`, or undefined if it has no such rule. */
export function relaxRule(source: string, ruleId: string): string | undefined {
  const outlined = outlineOf(source);
  if (!outlined.ok) return undefined;
  const { outline } = outlined;
  const index = outline.rules.items.findIndex(
    ({ value }) => value.id === ruleId && value.effect === "require_approval",
  );
  if (index < 0) return undefined;
  const { approval, ...rule } = outline.rules.items[index]!.value;
  return textOf(replaceRule(outline, index, { ...rule, effect: "warn" }));
}
