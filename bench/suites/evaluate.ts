import { compilePolicy } from "@/lib/policy/compile";
import { judge, type Verdict } from "@/lib/policy/judge";
import { parsePolicy } from "@/lib/policy/parse";
import { isInstalled, median, printTable, type Scope, timeCalls } from "../measure";
import { loadCedar } from "../peers/cedar";
import { opaBench } from "../peers/opa";
import { makeWorkload, type Workload } from "../workload";

const CEDAR_CALLS = 100;
const OPA_REQUESTS = 5;

/** Microseconds per evaluation. Each answer is held to ours. */
async function timeCedar({ rules, requests }: Workload, verdicts: Verdict[]): Promise<number | undefined> {
  const cedar = loadCedar(rules);
  if (!cedar) return undefined;
  const milliseconds = await timeCalls(CEDAR_CALLS, (at) => {
    if (cedar(requests[at]!) !== verdicts[at]!.ruleIndex) throw new Error(`Cedar differs on request ${at}.`);
  });
  return milliseconds * 1000;
}

/** The evaluator alone, in this process, against `opa bench` and Cedar. */
export async function evaluate(scope: Scope): Promise<void> {
  const hasOpa = isInstalled("opa");
  const rows = [];
  for (const ruleCount of [10, 100, 1000, 10_000]) {
    const workload = makeWorkload(ruleCount);
    const { rules, requests } = workload;
    const parsed = parsePolicy(JSON.stringify({ rules }));
    if (!parsed.ok) throw new Error(parsed.errors[0]?.message);
    const policy = compilePolicy(parsed.policy);
    const subjects = requests.map(({ capability, args }) => ({ agent: "bench", capability, args }));
    const judgeAll = (): Verdict[] => subjects.map((subject) => judge(null, policy, subject));
    const ours = ((await timeCalls(500, judgeAll)) * 1000) / subjects.length;
    const sample = hasOpa ? requests.slice(0, OPA_REQUESTS) : undefined;
    const opa = sample && median(sample.map((request) => opaBench(scope, rules, request)));
    const cedar = await timeCedar(workload, judgeAll());
    rows.push({
      Rules: ruleCount,
      "Countersign µs": ours,
      "OPA µs": opa,
      "OPA ÷ ours": opa && opa / ours,
      "Cedar µs": cedar,
      "Cedar ÷ ours": cedar && cedar / ours,
    });
  }
  printTable("One evaluation", rows);
}
