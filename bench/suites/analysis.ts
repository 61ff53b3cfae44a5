import { analyse } from "@/lib/policy/analysis/analyse";
import { impactOf } from "@/lib/policy/analysis/impact";
import { compilePolicy } from "@/lib/policy/compile";
import { parsePolicy } from "@/lib/policy/parse";
import { printTable, timeCalls } from "../measure";
import { makeWorkload } from "../workload";

function oneCapability(test: (index: number) => object): (count: number) => object[] {
  return (count) => [
    ...Array.from({ length: count - 1 }, (_, index) => ({
      match: { capability: "a.b", args: { x: test(index) } },
      effect: "block",
    })),
    { match: { capability: "a.b" }, effect: "allow" },
  ];
}

const SHAPES: Record<string, (count: number) => object[]> = {
  "The workload": (count) => makeWorkload(count).rules,
  "One list of values": oneCapability((index) => ({ op: "eq", value: `v${index}` })),
  "One list of ranges": oneCapability((index) => ({ op: "cidr_in", value: [`10.${index >> 8}.${index & 255}.0/24`] })),
};

/** Reading, analysing and comparing policies, by size and shape. */
export async function analysis(): Promise<void> {
  const rows = [];
  for (const [shape, make] of Object.entries(SHAPES)) {
    for (const count of [1000, 10_000]) {
      const text = JSON.stringify(make(count), null, 1);
      const parsed = parsePolicy(text);
      if (!parsed.ok) throw new Error(parsed.errors[0]?.message);
      const [whole, edited] = [parsed.policy, { rules: parsed.policy.rules.slice(1) }];
      rows.push({
        Shape: shape,
        Rules: count,
        "Parse ms": await timeCalls(1, () => parsePolicy(text)),
        "Analyse ms": await timeCalls(3, () => analyse(null, compilePolicy(whole))),
        "Compare ms": await timeCalls(1, () => impactOf(null, compilePolicy(whole), compilePolicy(edited))),
      });
    }
  }
  printTable("Policy analysis", rows);
}
