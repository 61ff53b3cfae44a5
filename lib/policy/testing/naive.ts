// The language's definition, written to be obviously right rather than fast. `null` is unevaluable.

const glob = (pattern, text) =>
  new RegExp(`^${pattern.replaceAll(".", "\\.").replaceAll("*", ".*").replaceAll("?", ".")}$`, "s").test(text);
const all = (truths) => (truths.includes(false) ? false : truths.includes(null) ? null : true);
const invert = (truth) => (truth === null ? null : !truth);

const compose = (text) => text.normalize();
const fold = (text) => compose(text.replaceAll("\u200b", ""));

function matchListed(values, text) {
  if (values.map(compose).includes(compose(text))) return true;
  return values.map(fold).includes(fold(text)) ? null : false;
}

function matchGlob(pattern, text) {
  if (glob(compose(pattern), compose(text))) return true;
  return glob(pattern, text) || glob(compose(pattern), fold(text)) ? null : false;
}

function scalarTruth({ op, value }, given) {
  if (op === "present" || op === "absent") return op === "present";
  if (typeof given === "object") return null;
  if (op === "glob") return matchGlob(value, String(given));
  if (op === "eq" || op === "in") return matchListed([value].flat(), String(given));
  if (op === "ne" || op === "nin") return invert(matchListed([value].flat(), String(given)));
  if (!/^-?\d+(\.\d+)?$/.test(String(given))) return null;
  return { gt: +given > +value, gte: +given >= +value, lt: +given < +value, lte: +given <= +value }[op];
}

/** With `ignoresLookalikes`, a text test on a scalar is true, so that only the other causes give `null`. */
function truth(test, path, args, ignoresLookalikes = false) {
  let given = args;
  for (const key of path.split(".")) {
    if (given !== null && (typeof given !== "object" || Array.isArray(given))) return null;
    given = given?.[key] ?? null;
  }
  if (given === null || (test.each && Array.isArray(given) && given.length === 0))
    return test.op === "absent" || !!test.or_absent;
  const one = (item) => (test.not ? invert(scalarTruth(test, item)) : scalarTruth(test, item));
  const items = test.each ? given : [given];
  const isTextTest = ["eq", "ne", "in", "nin", "glob"].includes(test.op);
  if (ignoresLookalikes && isTextTest && Array.isArray(items) && !items.some((item) => typeof item === "object"))
    return true;
  if (!test.each) return one(given);
  if (!Array.isArray(given)) return null;
  return test.each === "all" ? all(given.map(one)) : invert(all(given.map(one).map(invert)));
}

/** The truth of a whole rule for a request. */
export function naiveMatch({ match, disabled }, { agent, capability, args }) {
  if (disabled || !glob(match.capability, capability) || !glob(match.agent ?? "*", agent)) return false;
  return all(Object.entries(match.args ?? {}).flatMap(([path, tests]) => tests.map((test) => truth(test, path, args))));
}

const isLookalikeOnly = ({ match }, { args }) =>
  Object.entries(match.args).every(([path, tests]) => tests.every((test) => truth(test, path, args, true) !== null));

/** For the two terms that generated approvals vary. */
const isAsStrict = (one, other) => one.quorum >= other.quorum && one.ttl <= other.ttl;

/** Returns the decision, the index of the deciding rule and the reason code, by the rules from `index` on. */
export function naiveEvaluate(rules, subject, index = 0) {
  if (index === rules.length) return ["block", null, "no_matching_rule"];
  const matches = naiveMatch(rules[index], subject);
  const ifMatched = [rules[index].effect, index, "rule_matched"];
  if (matches === true) return ifMatched;
  const otherwise = naiveEvaluate(rules, subject, index + 1);
  if (matches === false) return otherwise;

  const cases = [ifMatched, otherwise];
  if (cases.every(([decision]) => ["allow", "warn"].includes(decision)) && isLookalikeOnly(rules[index], subject))
    return ["warn", index, "lookalike_text"];
  const approving = cases.filter(([decision]) => decision === "require_approval").map(([, ruleIndex]) => ruleIndex);
  const strictest = approving.find((one) =>
    approving.every((other) => isAsStrict(rules[one].approval, rules[other].approval)),
  );
  return strictest === undefined || cases.some(([decision]) => decision === "block")
    ? ["block", index, "condition_error"]
    : ["require_approval", strictest, "unevaluable_test"];
}
