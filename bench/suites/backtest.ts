import { readSettings } from "@/lib/server/config";
import { openGate } from "@/lib/server/gate";
import { OPERATOR } from "@/lib/server/services/actor";
import { backtestPolicy } from "@/lib/server/services/backtest/backtest-policy";
import { ruleHits } from "@/lib/server/services/hits/rule-hits";
import { tallyDecisions } from "@/lib/server/services/hits/tally";
import { filledInstallation } from "../fill";
import { printTable, Scope, timeCalls } from "../measure";
import { makeWorkload } from "../workload";

const SIZES = [10_000, 1_000_000];
const workload = makeWorkload(50);

async function measure(scope: Scope, size: number): Promise<Record<string, number>> {
  const gate = await openGate(readSettings(await filledInstallation(scope, size, workload)), "http://localhost");
  scope.defer(() => gate.close());
  await tallyDecisions(gate);
  const hitsMs = await timeCalls(21, () => ruleHits(gate, OPERATOR));

  // Every other rule is dropped, so that many decisions change.
  const file = { name: "policy", text: JSON.stringify({ rules: workload.rules.filter((_, at) => at % 2) }) };
  const start = performance.now();
  let [replayed, heap] = [0, 0];
  for await (const { done } of backtestPolicy(gate, OPERATOR, { file })) {
    [replayed, heap] = [done, Math.max(heap, process.memoryUsage().heapUsed)];
  }
  return {
    "log entries": size,
    "replayed/s": (1000 * replayed) / (performance.now() - start),
    "peak heap, MB": heap / 2 ** 20,
    "hit counts, ms": hitsMs,
  };
}

export async function backtest(): Promise<void> {
  const rows = [];
  for (const size of SIZES) rows.push(await Scope.run((scope) => measure(scope, size)));
  printTable("A backtest on the embedded database", rows);
}
