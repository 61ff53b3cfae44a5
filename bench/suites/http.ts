import { type Contender, requireAgreement, type Target } from "../contender";
import { install, startCountersign, storages } from "../countersign";
import { compareLoads, type Load } from "../load";
import { isInstalled, printTable, Scope } from "../measure";
import { startCerbos } from "../peers/cerbos";
import { startFloor } from "../peers/floor";
import { startOpa } from "../peers/opa";
import { makeWorkload, type Workload } from "../workload";

async function startContenders(scope: Scope, workload: Workload): Promise<Contender[]> {
  const opa = isInstalled("opa") ? await startOpa(scope, workload.rules) : undefined;
  const contenders = [opa, await startCerbos(scope, workload.rules)].filter((peer) => peer !== undefined);
  for (const storage of storages()) {
    contenders.push(await startCountersign(scope, await install(scope, storage, workload)));
  }
  await requireAgreement(contenders, workload.requests);
  return contenders;
}

async function compare(title: string, loads: Load[]): Promise<void> {
  const results = await compareLoads(loads);
  const opa = loads[0]?.contender.name === "OPA" ? results[0] : undefined;
  const rows = results.map(({ rate, p50, p99 }, at) => ({
    Server: `${loads[at]!.contender.name}${loads[at]!.idempotent ? ", idempotency keys" : ""}`,
    "Decisions/s": rate,
    "× OPA": opa && rate / opa.rate,
    "Median ms": p50,
    "p99 ms": p99,
  }));
  printTable(title, rows);
}

function loadsOn(contenders: Target[], { requests }: Workload, connections: number): Load[] {
  return contenders.map((contender) => ({ contender, requests, connections }));
}

/** The headline: 1,000 rules and small arguments, under load and from one client. */
export async function http(scope: Scope): Promise<void> {
  if (!isInstalled("wrk")) return;
  const workload = makeWorkload(1000);
  const contenders: Target[] = await startContenders(scope, workload);
  if (storages().includes("PostgreSQL")) contenders.push(await startFloor(scope));
  const loads = loadsOn(contenders, workload, 64);
  const keyed = loads
    .filter(({ contender }) => contender.name.startsWith("Countersign"))
    .map((load) => ({ ...load, idempotent: true }));
  await compare("1,000 rules, 64 connections", [...loads, ...keyed]);
  await compare("1,000 rules, one connection", loadsOn(contenders, workload, 1));
}

/** Other sizes of policy and of arguments. */
export async function sizes(): Promise<void> {
  if (!isInstalled("wrk")) return;
  const cases: [string, Workload][] = [
    ["10 rules", makeWorkload(10, { seed: 2 })],
    ["10,000 rules", makeWorkload(10_000, { seed: 3 })],
    ["1,000 rules, 100 kB of arguments", makeWorkload(1000, { seed: 4, requestCount: 50, argumentBytes: 100_000 })],
  ];
  for (const [title, workload] of cases) {
    await Scope.run(async (scope) => {
      const contenders = await startContenders(scope, workload);
      await compare(`${title}, 64 connections`, loadsOn(contenders, workload, 64));
    });
  }
}
