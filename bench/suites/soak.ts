import { execFileSync } from "node:child_process";
import { install, startCountersign, storages } from "../countersign";
import { runLoad } from "../load";
import { isInstalled, printTable, type Scope } from "../measure";
import { makeWorkload } from "../workload";

const MINUTES = Number(process.env.BENCH_MINUTES ?? 10);

function residentMegabytes(pid: number): number {
  return Number(execFileSync("ps", ["-o", "rss=", "-p", `${pid}`], { encoding: "utf8" })) / 1024;
}

/** The server's memory under full load, minute by minute, with an idempotency key on each request. */
export async function soak(scope: Scope): Promise<void> {
  if (!isInstalled("wrk")) return;
  const workload = makeWorkload(1000);
  const contender = await startCountersign(scope, await install(scope, storages()[0]!, workload));
  const rows = [];
  for (let minute = 1; minute <= MINUTES; minute++) {
    let peak = 0;
    const sampling = setInterval(() => (peak = Math.max(peak, residentMegabytes(contender.pid))), 1000);
    const load = { contender, requests: workload.requests, connections: 64, idempotent: true };
    const { rate, p99 } = await runLoad(load, 60).finally(() => clearInterval(sampling));
    rows.push({ Minute: minute, "Peak MB": peak, "Decisions/s": rate, "p99 ms": p99 });
  }
  printTable(`${contender.name}, 64 connections`, rows);
}
