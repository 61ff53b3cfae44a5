import { matchRule, type CompiledRule } from "./compile-rule";
import { compileCondition } from "./condition";
import { readField, type Found } from "./field";
import { isLiteral } from "./glob";
import { OPERATORS } from "./operators";
import type { Subject } from "./policy";
import { foldText, getTextForms } from "./unicode";

/** Rules to try in order, and for a long allow or deny list, a quick way to the few of them that can match. */
export interface Step {
  rules: CompiledRule[];
  select: ((subject: Subject) => CompiledRule[]) | undefined;
}

/** A rule's demand that a field, or the agent, be among listed values. With `join`, they are ranges, hosts or folders. */
type Pin = {
  name: string;
  read: (subject: Subject) => Found;
  texts: string[];
  join?: (texts: string[]) => (found: Found, subject: Subject) => unknown;
};

const SHORTEST_INDEXED_RUN = 6;
const NO_RULES: CompiledRule[] = [];

function pinsOf({ rule, tests }: CompiledRule): Pin[] {
  const pins = tests.flatMap(({ field, condition: { op, value = [], not, each, or_absent } }): Pin[] => {
    if (not || each || or_absent || field.scoped) return [];
    const pin: Pin = {
      name: `${field.source}.${field.path}`,
      read: (subject) => readField(field, subject),
      texts: [value].flat(),
    };
    if (op === "eq" || op === "in") return [pin];
    if (!OPERATORS[op].joinable) return [];
    return [
      {
        ...pin,
        name: `${op} ${pin.name}`,
        join: (texts) => compileCondition({ field, condition: { op, value: texts } }),
      },
    ];
  });
  const { agent } = rule.match;
  if (agent !== undefined && isLiteral(agent))
    pins.push({ name: "agent", read: (subject) => subject.agent, texts: [agent] });
  return pins;
}

/** Groups one capability's rules into steps. `weight` counts the references that they hold. */
export function planSteps(candidates: CompiledRule[]): { steps: Step[]; weight: number } {
  const catchAll = candidates.findIndex(({ tests, matchesAgent }) => tests.length === 0 && !matchesAgent);
  const rules = catchAll === -1 ? candidates : candidates.slice(0, catchAll + 1);
  const pins = rules.length < SHORTEST_INDEXED_RUN ? [] : rules.map(pinsOf);
  const steps: Step[] = [];
  let weight = rules.length;
  for (let start = 0; start < rules.length;) {
    const run = bestRun(pins, start);
    const taken = rules.slice(start, start + Math.max(run.length, 1));
    start += taken.length;
    const last = steps.at(-1);
    if (run.length === 0 && last && !last.select) last.rules.push(...taken);
    else steps.push({ rules: taken, select: run[0] && (run[0].join ? byStretch : byText)(taken, run, run[0]) });
    for (const { texts } of run) weight += texts.length;
  }
  return { steps, weight };
}

/** The pins of the consecutive rules from `start` on the field that tells most of them apart; none if too few. */
function bestRun(pins: Pin[][], start: number): Pin[] {
  let best = { run: [] as Pin[], variety: 0 };
  for (const { name } of pins[start] ?? []) {
    const run: Pin[] = [];
    for (let pin; (pin = pins[start + run.length]?.find((one) => one.name === name));) run.push(pin);
    const variety = new Set(run.map(({ texts }) => texts[0])).size;
    if (run.length >= SHORTEST_INDEXED_RUN && variety > best.variety) best = { run, variety };
  }
  return best.run;
}

function byText(rules: CompiledRule[], run: Pin[], { read }: Pin): Step["select"] {
  const index = new Map<string, CompiledRule[]>();
  rules.forEach((rule, place) => {
    for (const text of new Set(run[place]?.texts.map(foldText))) {
      if (!index.get(text)?.push(rule)) index.set(text, [rule]);
    }
  });
  return (subject) => {
    const found = read(subject);
    if (found === undefined) return NO_RULES;
    if (typeof found === "object" || typeof found === "symbol") return rules;
    const text = String(found);
    return index.get(getTextForms(text, subject)?.folded ?? text) ?? NO_RULES;
  };
}

/** Passes over a whole stretch of rules if one test of all their values together is false. */
function byStretch(rules: CompiledRule[], run: Pin[], { read, join }: Pin): Step["select"] {
  const length = Math.ceil(Math.sqrt(rules.length));
  const stretches = Array.from({ length: Math.ceil(rules.length / length) }, (_, place) => {
    const bounds = [place * length, (place + 1) * length];
    return { rules: rules.slice(...bounds), test: join?.(run.slice(...bounds).flatMap(({ texts }) => texts)) };
  });
  return (subject) => {
    const found = read(subject);
    return NO_RULES.concat(
      ...stretches.filter(({ test }) => test?.(found, subject) !== false).map((stretch) => stretch.rules),
    );
  };
}

/** Receives a rule that might match, and returns whether the search continues after it. */
export type OnUnevaluable = (rule: CompiledRule) => boolean;

export function runSteps(steps: Step[], subject: Subject, onUnevaluable: OnUnevaluable): CompiledRule | undefined {
  for (const step of steps) {
    for (const rule of step.select ? step.select(subject) : step.rules) {
      const truth = matchRule(rule, subject);
      if (truth || (truth === null && !onUnevaluable(rule))) return rule;
    }
  }
  return undefined;
}
