import { decisionRequestSchema } from "@/lib/contracts/decisions";
import { identifier, shortName } from "@/lib/contracts/identifiers";
import { MAX_PROSE_LENGTH, MAX_RULES, MAX_TESTS } from "../limits";
import { DEFAULT_AGENT, type PolicyTest } from "../policy";
import { child, fields, listOf, reportRepeats } from "./collections";
import { effectShape, ruleShape, type DraftRule } from "./rule-shape";
import { described, exactJsonObject, prose, refine, textLike, type Shape } from "./shapes";
import type { SourceNode } from "./tree";

/** Top-level keys that mean nothing: a pointer for editors, and places to define anchors. */
export const FREE_KEYS = /^(\$schema$|x-)/;

const request = decisionRequestSchema.shape;

const test: Shape<PolicyTest> = refine(
  fields(
    { capability: textLike(request.capability), expect: effectShape },
    {
      name: prose(MAX_PROSE_LENGTH),
      agent: textLike(shortName),
      args: exactJsonObject,
      context: fields(
        {},
        Object.fromEntries(
          Object.entries(request.context.unwrap().shape).map(([key, schema]) => [key, textLike(schema.unwrap())]),
        ),
      ),
      rule: described("The id of the rule that must decide.", textLike(identifier)),
    },
  ),
  ({ name, capability, agent = DEFAULT_AGENT, args = {}, context, ...expected }) => ({
    name: name || capability,
    subject: { agent, capability, args, ...(context && { context }) },
    ...expected,
  }),
);

const rules = described(
  "In order: the first match wins, and no match blocks.",
  listOf(ruleShape, { most: MAX_RULES, noun: "rule" }),
);
const tests = described("Cases that must pass before publishing.", listOf(test, { most: MAX_TESTS, noun: "test" }));
const file = fields({ rules }, { tests }, FREE_KEYS);

export function rulesNode(tree: SourceNode): SourceNode | undefined {
  return tree.kind === "list" ? tree : child(tree, "rules");
}

export type PolicyFile = { rules: DraftRule[]; tests?: PolicyTest[] };

export const policyShape: Shape<PolicyFile> = {
  schema: { anyOf: [file.schema, { $ref: "#/anyOf/0/properties/rules" }] },
  read(node, report, label) {
    if (!rulesNode(node) && child(node, "capabilities")) {
      report(node.at, "This is a catalog, not a policy: it has capabilities and no rules.");
      return undefined;
    }
    reportRepeats(rulesNode(node), "id", report);
    if (node.kind !== "list") return file.read(node, report, label);
    const bare = rules.read(node, report, label);
    return bare && { rules: bare };
  },
};
