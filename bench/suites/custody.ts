import { cpSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readSettings } from "@/lib/server/config";
import { type Gate, openGate } from "@/lib/server/gate";
import { OPERATOR } from "@/lib/server/services/actor";
import { addAgent } from "@/lib/server/services/agents/add-agent";
import { authenticateAgent } from "@/lib/server/services/agents/authenticate";
import { takeBackup } from "@/lib/server/services/backup/take-backup";
import { checkLog } from "@/lib/server/services/check/check-log";
import { decide } from "@/lib/server/services/decisions/decide";
import { eraseTexts } from "@/lib/server/services/retention/erase-texts";
import { filledInstallation } from "../fill";
import { median, printTable, Scope } from "../measure";
import { makeWorkload } from "../workload";
import { timeNode } from "./evidence";

const workload = makeWorkload(50);

/** Through the command line. Memory is the peak above that of a command that only opens the database. */
function timeCommands(scope: Scope, installation: Record<string, string>, size: number): void {
  const env = { ...installation, COUNTERSIGN_BACKUP_PASSPHRASE: "a passphrase for the benchmark" };
  const backup = join(scope.folder(), "backup");
  const restored = { ...env, COUNTERSIGN_DATA_DIR: scope.folder() };
  const idle = timeNode(env, "bin/countersign.mjs", "key", "show");
  const commands = [
    [env, "check"],
    [env, "backup", "--out", backup],
    [restored, "restore", backup],
    [restored, "erase", "--older-than", "0s"],
  ] as const;
  const rows = commands.map(([settings, ...args]) => {
    const { seconds, megabytes } = timeNode(settings, "bin/countersign.mjs", ...args);
    return { Command: args[0], Seconds: seconds, "Adds MB": megabytes - idle.megabytes };
  });
  const megabytes = Math.round(statSync(backup).size / 1e6);
  printTable(`Embedded database, ${size.toLocaleString("en")} entries, a backup of ${megabytes} MB`, rows);
}

async function* rest(): AsyncGenerator<void> {
  yield await sleep(2000);
}

async function timeDecisionsDuring(gate: Gate): Promise<void> {
  const agent = await authenticateAgent(gate, (await addAgent(gate, OPERATOR, { name: "live" })).apiKey);
  const tasks = {
    nothing: rest(),
    check: checkLog(gate, OPERATOR),
    backup: takeBackup(gate, OPERATOR),
    erase: eraseTexts(gate, OPERATOR, { olderThanMs: 0 }),
  };
  const rows = [];
  for (const [name, task] of Object.entries(tasks)) {
    let isRunning = true;
    const running = (async () => {
      while (!(await task.next()).done);
    })().finally(() => (isRunning = false));
    const times = [];
    while (await sleep(10, isRunning)) {
      const start = performance.now();
      await decide(gate, agent, workload.requests[0]);
      times.push(performance.now() - start);
    }
    await running;
    rows.push({ During: name, "Median ms": median(times), "Slowest ms": Math.max(...times) });
  }
  printTable("One live decision meanwhile", rows);
}

/** BENCH_ENTRIES replaces the two sizes. */
export async function custody(): Promise<void> {
  for (const size of (process.env.BENCH_ENTRIES ?? "10000,1000000").split(",").map(Number)) {
    await Scope.run(async (scope) => {
      const filled = await filledInstallation(scope, size, workload);
      const env = { ...filled, COUNTERSIGN_DATA_DIR: scope.folder() };
      cpSync(filled.COUNTERSIGN_DATA_DIR!, env.COUNTERSIGN_DATA_DIR, { recursive: true });
      timeCommands(scope, env, size);
      const gate = await openGate(readSettings(env), "http://localhost");
      scope.defer(gate.close);
      await timeDecisionsDuring(gate);
    });
  }
}
