import type { Capability, Catalog } from "../catalog";
import type { CompiledPolicy } from "../compile";
import type { CompiledRule } from "../compile-rule";
import { diffRules } from "../diff";
import { globSample, isLiteral } from "../glob";
import type { Truth } from "../operators/operator";
import type { Subject, Verdict } from "../policy";
import { directionOf, type Direction } from "../strictness";
import { createStubSubject, isRequired, nameProbe, probesOf, subjectOf, type Assignment, type Probe } from "./probes";
import { bySlot, candidatesFor, isExact } from "./values";

export type Shift = { direction: Direction; example: Subject; before: Verdict; after: Verdict };

interface Impact {
  /** One for each capability and pair of deciding rules, the looser first. The evaluator gave both verdicts. */
  shifts: Shift[];
  /** False where patterns, lists, overlapping paths, globs without a catalog or sheer size left cases untried. */
  complete: boolean;
}

const MAX_WORK = 3_000_000;

/** What becomes looser or tighter, found by trying every kind of value that the rules concerned can tell apart. */
export function impactOf(catalog: Catalog | null, before: CompiledPolicy, after: CompiledPolicy): Impact {
  const changes = diffRules(before.policy, after.policy);
  const touched = new Set(changes.map(({ id }) => id));
  const isTouched = ({ rule }: CompiledRule): boolean => touched.has(rule.id);
  const globsOf = (rules: readonly CompiledRule[]): string[] => [
    ...new Set(rules.map(({ rule }) => rule.match.capability)),
  ];
  const all = [...before.rules, ...after.rules];
  const shifts = new Map<string, Shift>();
  let complete = catalog !== null || globsOf(all.filter(isTouched)).every(isLiteral);
  let work = 0;

  function explore(lists: CompiledRule[][], assignment: Assignment, capability: Capability | undefined): void {
    if (work > MAX_WORK) return void (complete = false);
    const stub = createStubSubject(String(assignment.get("capability")?.found));
    const isSet = ({ slot }: Probe): boolean => assignment.has(slot);
    const runProbe = ({ slot, test }: Probe): Truth => test(assignment.get(slot)?.found, stub);
    const live = lists.map((rules) => {
      work += rules.length + 1;
      const left = rules.filter((rule) => !probesOf(rule).some((probe) => isSet(probe) && runProbe(probe) === false));
      // The rules after an unevaluable one still count, unless it blocks.
      const decided = left.findIndex((compiled) =>
        probesOf(compiled).every((probe) => isSet(probe) && (compiled.rule.effect === "block" || runProbe(probe))),
      );
      return decided === -1 ? left : left.slice(0, decided + 1);
    });
    const rules = live.flat();
    if (!rules.some(isTouched)) return;
    const slots = bySlot([...rules.filter(isTouched), ...rules].flatMap(probesOf).filter((probe) => !isSet(probe)));
    const [[slot, probes] = []] = slots;
    if (!slot || !probes?.[0]) {
      const example = subjectOf(assignment, capability);
      const [was, is] = [before.evaluate(example), after.evaluate(example)];
      const direction = directionOf(was, is);
      const key = [example.capability, was.ruleIndex, was.decision, is.ruleIndex, is.decision].join();
      if (direction && !shifts.has(key)) shifts.set(key, { direction, example, before: was, after: is });
      return;
    }
    const { field } = probes[0];
    // Paths that share their first key constrain each other, which this search does not follow.
    const root = slot.split("\0", 2).join("\0") + "\0";
    complete &&= probes.every(isExact) && ![...assignment.keys()].some((other) => other.startsWith(root));
    const seen = new Set<string>();
    for (const { found } of candidatesFor(probes, isRequired(field, capability))) {
      if ((work += probes.length) > MAX_WORK) return void (complete = false);
      const answers = probes.map(({ test }) => String(test(found, stub))[0]).join("");
      // A look-alike string and a value of the wrong type have the same answers, but may get different verdicts.
      const signature = answers.includes("n") ? `${answers} ${typeof found}` : answers;
      if (seen.has(signature)) continue;
      seen.add(signature);
      explore(live, new Map(assignment).set(slot, { field, found }), capability);
    }
  }

  for (const name of catalog?.keys() ?? new Set(globsOf(all).flatMap((glob) => globSample([glob]) ?? []))) {
    const start: Assignment = new Map([["capability", { field: nameProbe("capability", name).field, found: name }]]);
    explore([before.rulesFor(name), after.rulesFor(name)], start, catalog?.get(name)?.capability);
  }
  return { shifts: [...shifts.values()].sort((a, b) => a.direction.localeCompare(b.direction)), complete };
}
