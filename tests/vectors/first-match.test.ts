import { expect, test } from "vitest";
import { canonicalJson } from "@/lib/json/canonical";
import { compilePolicy } from "@/lib/policy/compile";
import { judge } from "@/lib/policy/judge";
import { parsePolicy } from "@/lib/policy/parse";
import { readVector } from "./files";

const readText = (name) => readVector(`first-match/${name}`).trim();

/** `rewrite` is applied to the JSON of the policy and of each intention, with its escapes decoded. */
function evaluateAll(rewrite) {
  const rewriteJson = (text) => rewrite(JSON.stringify(JSON.parse(text)));
  const parsed = parsePolicy(rewriteJson(readText("policy.json")));
  expect(parsed.errors).toBeUndefined();
  const policy = compilePolicy(JSON.parse(canonicalJson(parsed.policy)));
  return readText("intentions.jsonl")
    .split("\n")
    .map((line) => {
      const { decision, ruleIndex } = judge(null, policy, { agent: "agent", ...JSON.parse(rewriteJson(line)) });
      return { decision, rule_index: ruleIndex };
    });
}

const expected = readText("expected.jsonl")
  .split("\n")
  .map((line) => JSON.parse(line));

// The evaluator that made the vectors takes the two Unicode forms of "é" for different texts, and this one does not.
test("every intention gets the expected verdict, once the decomposed letter is another letter", () => {
  expect(expected).toHaveLength(1000);
  expect(evaluateAll((text) => text.replaceAll("e\u0301", "\u00e8"))).toEqual(expected);
});

test("as written, the two forms are equal, which changes five verdicts and blocks each of them", () => {
  const verdicts = evaluateAll((text) => text);
  expect(verdicts).toEqual(evaluateAll((text) => text.normalize("NFC")));
  const changed = verdicts.filter((verdict, index) => canonicalJson(verdict) !== canonicalJson(expected[index]));
  expect(changed.map(({ decision }) => decision)).toEqual(Array(5).fill("block"));
});
