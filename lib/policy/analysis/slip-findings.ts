// Findings for a name or a value that looks right but matches nothing that its author meant.
import type { CompiledRule } from "../compile-rule";
import { fieldName, type FieldCondition } from "../field";
import { isLiteral } from "../glob";
import { quoted, suggestion } from "../text";
import { composeText, findInvisibleCharacter } from "../unicode";
import type { Finding } from "./finding";
import { isRestriction } from "./order-findings";

function describeInvisible({ field, condition: { value = [] } }: FieldCondition): string | undefined {
  const name = quoted(fieldName(field));
  const inName = findInvisibleCharacter(field.path);
  if (inName) return `The name ${name} holds ${inName}. Type it again`;
  if (field.keys.some((key) => key !== key.trim())) return `The name ${name} starts or ends with a space. Remove it`;
  if (composeText(field.path) !== field.path)
    return `The name ${name} has a separate combining accent, and names are compared exactly. Type it again`;
  for (const text of [value].flat()) {
    const inValue = findInvisibleCharacter(text);
    if (inValue) return `The value ${quoted(text)} for ${name} holds ${inValue}. Type it again`;
    if (text.endsWith("\n"))
      return `The value ${quoted(text)} for ${name} ends with a line break. In YAML, write |- or >- instead of | or >`;
  }
  return undefined;
}

export function findInvisibleCharacters({ index, tests }: CompiledRule): Finding[] {
  return [...new Set(tests.flatMap((test) => describeInvisible(test) ?? []))].map((description) => ({
    code: "invisible_character",
    severity: "warning",
    needsAcceptance: true,
    ruleIndex: index,
    message: `${description}, unless requests really contain it.`,
  }));
}

export function findUnknownAgent(compiled: CompiledRule, agents: readonly string[] | undefined): Finding[] {
  const { index, rule, matchesAgent } = compiled;
  const glob = rule.match.agent;
  if (!agents || glob === undefined || agents.some((agent) => matchesAgent?.(agent))) return [];
  const message = `No agent ${isLiteral(glob) ? "is named" : "matches"} ${quoted(glob)}, so this rule applies to none.${suggestion(glob, agents)}`;
  // A new installation may get its policy before its agents.
  const needsAcceptance = isRestriction(compiled) && agents.length > 0;
  return [{ code: "unknown_agent", severity: "warning", needsAcceptance, ruleIndex: index, message }];
}
