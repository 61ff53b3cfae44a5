import type { Policy, PolicyTest } from "./policy";
import { withIds } from "./rule-ids";
import { child, itemsOf } from "./source/collections";
import { policyShape, rulesNode, type PolicyFile } from "./source/policy-shape";
import { readCompactSource, type LocatedError, type Position, type Refusal, type Source } from "./source/read";

export type { LocatedError, Position };

/** Plain data throughout. Positions are by index. */
export interface ParsedPolicy {
  ok: true;
  policy: Policy;
  tests: PolicyTest[];
  rulePositions: Position[];
  testPositions: Position[];
}

/** Reads a policy file, YAML or JSON, into its normal form, or refuses it whole with all of its errors. */
export function parsePolicy(text: string): ParsedPolicy | Refusal {
  const source = readCompactSource(text, policyShape, "The policy");
  return source.ok ? parsedFrom(source) : source;
}

export function parsedFrom({ value, tree, locate }: Source<PolicyFile>): ParsedPolicy {
  return {
    ok: true,
    policy: { rules: withIds(value.rules) },
    tests: value.tests ?? [],
    rulePositions: itemsOf(rulesNode(tree)).map(({ at }) => locate(at)),
    testPositions: itemsOf(child(tree, "tests")).map(({ at }) => locate(at)),
  };
}

export function formatError({ line, column, message }: LocatedError): string {
  return `line ${line}, column ${column}: ${message}`;
}
