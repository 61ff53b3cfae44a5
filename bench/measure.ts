import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Collects what a suite has started, to be undone in reverse when it ends, however it ends. */
export class Scope {
  readonly #undo: (() => unknown)[] = [];

  defer(undo: () => unknown): void {
    this.#undo.push(undo);
  }

  folder(): string {
    const folder = mkdtempSync(join(tmpdir(), "countersign-bench-"));
    this.defer(() => rmSync(folder, { recursive: true, force: true }));
    return folder;
  }

  /** Starts a server with its output in a file, and waits until `healthUrl` answers 200. */
  async server(command: string[], healthUrl: string, env: Record<string, string> = {}): Promise<ChildProcess> {
    const output = openSync(join(this.folder(), "output"), "w");
    const child = spawn(command[0]!, command.slice(1), {
      env: { ...process.env, ...env },
      stdio: ["ignore", output, output],
    });
    closeSync(output);
    const exited = once(child, "exit");
    this.defer(() => child.kill() && exited);
    for (const deadline = Date.now() + 120_000; Date.now() < deadline && child.exitCode === null; await sleep(50)) {
      if ((await fetch(healthUrl).catch(() => undefined))?.ok) return child;
    }
    throw new Error(`${command.join(" ")} did not become ready.`);
  }

  static async run<Result>(work: (scope: Scope) => Promise<Result>): Promise<Result> {
    const scope = new Scope();
    try {
      return await work(scope);
    } finally {
      for (const undo of scope.#undo.reverse()) await undo();
    }
  }
}

/** Says so when it is not. */
export function isInstalled(program: string): boolean {
  const found = !spawnSync(program, ["--help"], { stdio: "ignore" }).error;
  if (!found) console.log(`${program} is not installed: what needs it is skipped.`);
  return found;
}

/** Waits, for up to half a minute, until the machine is idle, so that one server's leftover work slows no other. */
export async function settle(): Promise<void> {
  const busyMs = (): number => cpus().reduce((sum, { times }) => sum + times.user + times.sys, 0);
  for (let attempt = 0; attempt < 20; attempt++) {
    const before = busyMs();
    await sleep(1500);
    if (busyMs() - before < 150) return;
  }
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((left, right) => left - right);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/** The median milliseconds of one call. */
export async function timeCalls(rounds: number, call: (round: number) => unknown): Promise<number> {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    await call(round);
    times.push(performance.now() - start);
  }
  return median(times);
}

/** Prints a Markdown table, with numbers to three significant digits. */
export function printTable(title: string, rows: Record<string, string | number | undefined>[]): void {
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const cell = (value: string | number | undefined): string =>
    typeof value === "number" ? value.toLocaleString("en", { maximumSignificantDigits: 3 }) : (value ?? "");
  const lines = [columns, columns.map(() => "---"), ...rows.map((row) => columns.map((column) => cell(row[column])))];
  console.log(`\n${title}\n\n${lines.map((line) => `| ${line.join(" | ")} |`).join("\n")}`);
}
