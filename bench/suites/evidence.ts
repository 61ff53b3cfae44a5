import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { install } from "../countersign";
import { fillLog } from "../fill";
import { isInstalled, printTable, Scope } from "../measure";
import { makeWorkload } from "../workload";

const REPORT_PEAK =
  "data:text/javascript,process.on('exit',()=>process.stderr.write(' '+process.resourceUsage().maxRSS))";

/** The least that any verifier must do: read, parse and hash each line. */
const BARE_LOOP = `
  const { hash } = require("node:crypto");
  const input = require("node:fs").createReadStream(process.argv[1]);
  require("node:readline").createInterface({ input }).on("line", (line) => {
    JSON.parse(line);
    hash("sha256", line, "buffer");
  });`;

interface Run {
  seconds: number;
  megabytes: number;
  output: string;
}

export function timeNode(env: Record<string, string>, ...args: string[]): Run {
  // A process inherits its parent's peak memory, so a small shell stands in between.
  const shell = ["-c", '"$@"; exit $?', "sh"];
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync("sh", [...shell, process.execPath, "--import", REPORT_PEAK, ...args], {
    env: { ...process.env, ...env },
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`${args.join(" ")} failed: ${stdout}${stderr}`);
  return {
    seconds: (performance.now() - start) / 1000,
    megabytes: Number(stderr.split(" ").at(-1)) / 1024,
    output: stdout,
  };
}

const CASES: Record<string, string[]> = {
  full: [],
  "full.zip": [],
  "with-intentions": ["--intentions"],
  "a-tenth": ["--correlation", "tenth"],
};

/** Exports and verifies through the command line. Memory is the peak above that of a command that does neither. */
function measureCase(folder: string, env: Record<string, string>, name: string): Record<string, string | number> {
  const countersign = (...args: string[]): Run => timeNode(env, "bin/countersign.mjs", ...args);
  const key = countersign("key", "show");
  const exported = countersign("export", "--out", join(folder, name), ...CASES[name]!);
  const verified = countersign("verify", join(folder, name), "--key", key.output, "--json");
  const bare = timeNode(env, "-e", BARE_LOOP, join(folder, name.replace(".zip", ""), "entries.jsonl"));
  return {
    Bundle: name,
    Entries: (JSON.parse(verified.output) as { entries: number }).entries,
    "Export s": exported.seconds,
    "Export adds MB": exported.megabytes - key.megabytes,
    "Verify s": verified.seconds,
    "× bare loop": verified.seconds / bare.seconds,
    "Verify adds MB": verified.megabytes - countersign("--version").megabytes,
  };
}

export async function evidence(): Promise<void> {
  if (!isInstalled("pg_config")) return;
  for (const count of [10_000, 1_000_000]) {
    await Scope.run(async (scope) => {
      const { env } = await install(scope, "PostgreSQL", makeWorkload(1000), (gate, key) => fillLog(gate, key, count));
      const folder = scope.folder();
      const rows = Object.keys(CASES).map((name) => measureCase(folder, env, name));
      printTable(`Export and verify, ${count.toLocaleString("en")} decisions`, rows);
    });
  }
}
