// The seeded policies and requests that every contender gets.
import type { Outcome } from "@/lib/contracts/outcome";

const CAPABILITIES_PER_NAMESPACE = 25;
const VERBS = ["get", "list", "add", "set", "delete"];
const NOUNS = ["rule", "alias", "route", "user", "key"];
const VALUES: Record<string, string[]> = {
  zone: ["lan", "wan", "dmz", "guest"],
  port: ["22", "53", "80", "443", "8080"],
  owner: ["ops", "dev", "security"],
};
// A request for approval is timed on its own: an agent may only have a hundred of them pending.
const EFFECTS: Outcome[] = ["allow", "allow", "warn", "block"];

export type Test = { op: "eq" | "ne"; value: string } | { op: "in"; value: string[] } | { op: "present" };

export interface BenchRule {
  id: string;
  match: { capability: string; args: Record<string, Test> };
  effect: Outcome;
}

export interface BenchRequest {
  capability: string;
  args: Record<string, string>;
  rationale: string;
}

export interface Workload {
  catalogs: { agent: string; capabilities: { name: string }[] }[];
  rules: BenchRule[];
  requests: BenchRequest[];
}

/** A linear congruential generator: the same numbers in [0, 1) on every run. */
function seededRandom(seed: number): () => number {
  let state = seed;
  return () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
}

export function makeWorkload(ruleCount: number, { requestCount = 1000, argumentBytes = 0, seed = 1 } = {}): Workload {
  const random = seededRandom(seed);
  const pick = <Item>(items: readonly Item[]): Item => items[Math.floor(random() * items.length)]!;
  const namespaces = Array.from({ length: Math.ceil(ruleCount / CAPABILITIES_PER_NAMESPACE) }, (_, at) => `ns${at}`);
  const names = VERBS.flatMap((verb) => NOUNS.map((noun) => `${verb}_${noun}`));

  const test = (): [string, Test] => {
    const [argument, values] = pick(Object.entries(VALUES));
    const tests: Test[] = [
      { op: "eq", value: pick(values) },
      { op: "ne", value: pick(values) },
      { op: "in", value: [...new Set([pick(values), pick(values)])] },
      { op: "present" },
    ];
    return [argument, pick(tests)];
  };
  const rules = Array.from({ length: ruleCount }, (_, at): BenchRule => {
    const name = random() < 0.7 ? pick(names) : pick([`${pick(VERBS)}_*`, `*_${pick(NOUNS)}`]);
    const tests = random() < 0.5 ? [test()] : [test(), test()];
    return {
      id: `r${at}`,
      match: { capability: `${pick(namespaces)}.${name}`, args: Object.fromEntries(tests) },
      effect: pick(EFFECTS),
    };
  });

  const requests = Array.from({ length: requestCount }, (): BenchRequest => {
    const given = Object.entries(VALUES).filter(() => random() < 0.9);
    const args = Object.fromEntries(given.map(([argument, values]) => [argument, pick(values)]));
    if (argumentBytes > 0)
      args.content = Array.from({ length: argumentBytes / 8 }, () => pick(names).slice(-7)).join(" ");
    return { capability: `${pick(namespaces)}.${pick(names)}`, args, rationale: "Routine maintenance." };
  });
  return {
    catalogs: namespaces.map((agent) => ({ agent, capabilities: names.map((name) => ({ name })) })),
    rules,
    requests,
  };
}
