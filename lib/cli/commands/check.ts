import type { Command } from "commander";
import type { CheckResult } from "@/lib/contracts/check";
import { isProblem, Problem } from "@/lib/contracts/problem";
import { EXIT_FAULT, readTextFile } from "../io";
import { showChecked, showProgress } from "../progress";

export function addCheckCommand(program: Command): void {
  program
    .command("check")
    .description("check the whole log, and the database's other tables against it")
    .option("--since <file>", "a checkpoint kept from earlier, which the log must extend")
    .option("--json", "print the result as JSON")
    .action(async ({ since, json }: { since?: string; json?: boolean }) => {
      const note = since === undefined ? undefined : await readTextFile(since);
      const result = await runCheck(note).catch(asResult).finally(showProgress);
      console.log(json ? JSON.stringify(result) : describeCheckResult(result).join("\n"));
      if (!result.ok) process.exitCode = EXIT_FAULT;
    });
}

async function runCheck(since: string | undefined): Promise<CheckResult> {
  const { streamAsOperator } = await import("@/lib/server/operator/operate");
  for await (const event of streamAsOperator("checkLog", { since })) {
    if (event.type === "progress") showChecked(event);
    else return { ok: event.ok, size: event.size, at: event.at, faults: event.faults, faultCount: event.faultCount };
  }
  throw new Problem("unavailable", "The check ended without a result.");
}

/** A log too damaged to be opened has failed the check. */
function asResult(error: unknown): CheckResult {
  if (!isProblem(error) || error.code !== "log_compromised") throw error;
  const faults = [{ code: "head_invalid", index: null, message: error.message } as const];
  return { ok: false, size: 0, at: new Date().toISOString(), faults, faultCount: 1 };
}

export function describeCheckResult({ ok, size, faults, faultCount }: CheckResult): string[] {
  if (ok) return [`OK: all ${size.toLocaleString("en")} entries, and the tables beside them, are intact.`];
  const first = faults[0]!.index;
  return [
    first === null ? "FAILED" : `FAILED: the first bad entry is ${first}.`,
    ...faults.map(({ code, index, message }) => `  ${index === null ? "" : `entry ${index}, `}${code}: ${message}`),
    ...(faultCount > faults.length ? [`  and ${faultCount - faults.length} more`] : []),
  ];
}
