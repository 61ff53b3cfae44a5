import * as fc from "fast-check";
import { indexCatalog } from "../catalog";
import { compilePolicy } from "../compile";
import { parsePolicy } from "../parse";

export function parsed(source) {
  const result = parsePolicy(typeof source === "string" ? source : JSON.stringify(source));
  if (!result.ok) throw new Error(JSON.stringify(result.errors));
  return result;
}

export const compiled = (source) => compilePolicy(parsed(source).policy);
export const rule = (effect, capability, args = undefined, more = {}) => ({
  match: { capability, args },
  effect,
  ...more,
});
export const subject = (capability, args = {}, more = {}) => ({ agent: "bot", capability, args, ...more });

/** `{ban: ["ip"]}` gives fw.ban, which requires ip. */
export const catalogOf = (required) =>
  indexCatalog([
    { name: "fw", capabilities: Object.entries(required).map(([name, required_args]) => ({ name, required_args })) },
  ]);

const pick = fc.constantFrom;
const text = pick("a", "ab", "1", "2");
/** Both Unicode forms of one letter, and a look-alike of "a". */
export const UNICODE_TEXTS = ["\u00e1", "a\u0301", "a\u200b"];
export const unicodeTest = fc.oneof(
  fc.record({ op: pick("eq", "ne"), value: pick("a", ...UNICODE_TEXTS) }),
  fc.record({ op: pick("glob"), value: pick("a*", "?", "\u00e1*", "a\u0301*"), not: fc.boolean() }),
);
export const exactTest = fc.oneof(
  fc.record({ op: pick("present", "absent") }),
  fc.record({ op: pick("eq", "ne"), value: text, or_absent: fc.boolean() }, { requiredKeys: ["op", "value"] }),
  fc.record({ op: pick("in", "nin"), value: fc.array(text, { minLength: 1, maxLength: 2 }) }),
  fc.record({ op: pick("gt", "gte", "lt", "lte"), value: pick(1, 2), not: fc.boolean() }),
);
const modified = fc.record(
  { not: fc.boolean(), each: pick("all", "any"), or_absent: fc.boolean() },
  { requiredKeys: [] },
);
export const anyTest = fc.oneof(
  exactTest,
  fc
    .tuple(
      fc.oneof(
        fc.record({ op: pick("glob"), value: pick("a*", "*", "?", "*b", "a?") }),
        fc.record({ op: pick("eq"), value: text }),
      ),
      modified,
    )
    .map(([test, modifiers]) => ({ ...test, ...modifiers })),
);

export function rulesWith(test, { paths = ["x", "y"], agents = [undefined], most = 6 } = {}) {
  const args = fc.dictionary(pick(...paths), fc.array(test, { minLength: 1, maxLength: 2 }), { maxKeys: 2 });
  const match = fc.record({
    capability: pick("fw.a", "fw.a", "fw.ab", "fw.a*", "fw.?", "*"),
    agent: pick(...agents),
    args,
  });
  const one = fc.record({
    match,
    effect: pick("allow", "warn", "require_approval", "require_approval", "block"),
    disabled: pick(false, false, false, false, true),
  });
  const approval = fc.record({ quorum: pick(1, 2), ttl: pick(60, 300) });
  const withApproval = fc
    .tuple(one, approval)
    .map(([rule, approval]) => (rule.effect === "require_approval" ? { ...rule, approval } : rule));
  return fc.array(withApproval, { maxLength: most, size: "max" });
}

const VALUES = [
  undefined,
  "a",
  "ab",
  "ac",
  "b",
  "zz",
  0,
  1,
  "1.0",
  1.5,
  "2",
  "2.0",
  3,
  [],
  ["a"],
  ["a", "b"],
  ["1", {}],
  {},
  ...["a", "ab", "1", "2"].map((text) => `${text}\u200b`),
];

/** Every combination of values that the generated tests can tell apart. */
export function everySubject({ agents = ["bot"], more = [], values = VALUES } = {}) {
  return ["fw.a", "fw.ab", "fw.b"].flatMap((capability) =>
    agents.flatMap((agent) =>
      [...values, ...more].flatMap((x) =>
        values.map((y) => ({ agent, capability, args: JSON.parse(JSON.stringify({ x, y })) })),
      ),
    ),
  );
}
