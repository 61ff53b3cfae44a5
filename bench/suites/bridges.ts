import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { exchange } from "@/lib/sdk/exchange";
import { install, startCountersign } from "../countersign";
import { median, printTable, type Scope, timeCalls } from "../measure";

const BIN = "bin/countersign.mjs";
const FILESYSTEM = "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js";
const SETUP = {
  catalogs: [
    { agent: "claude-code", capabilities: [{ name: "Write" }] },
    { agent: "files", capabilities: [{ name: "write_file" }] },
  ],
  rules: [{ match: { capability: "*" }, effect: "allow" }],
};
const SIZES = { small: "x", "100 kB": "x".repeat(100_000) };
const HOOK_ROUNDS = 15;
const PROXY_ROUNDS = 150;
/** An agent thinks between its calls, which is when the outcome report is delivered. */
const PAUSE_MS = 10;

/** The least that a hook could be: it posts its input with node:http, which loads faster than fetch. */
const BARE_HOOK = `import http from "node:http";
const headers = { authorization: "Bearer " + process.env.COUNTERSIGN_API_KEY, "content-type": "application/json" };
process.stdin.pipe(http.request(process.env.COUNTERSIGN_URL + "/api/v1/decisions", { method: "POST", headers, agent: false }, (response) => {
  if (response.resume().statusCode !== 200) process.exitCode = 1;
}));`;

type Settings = { COUNTERSIGN_URL: string; COUNTERSIGN_API_KEY: string };

/** Each way's median. The ways take turns, so that a busy moment hits them alike. */
async function inTurns<const Ways extends (() => Promise<void>)[]>(
  rounds: number,
  ways: Ways,
): Promise<{ [At in keyof Ways]: number }> {
  const times = ways.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, way] of ways.entries()) times[at]!.push(await sleep(PAUSE_MS).then(() => timeCalls(1, way)));
  }
  return times.map(median) as { [At in keyof Ways]: number };
}

async function hooks(scope: Scope, env: Settings): Promise<void> {
  const bare = join(scope.folder(), "bare.mjs");
  writeFileSync(bare, BARE_HOOK);
  async function run(words: string[], input: object): Promise<void> {
    const running = promisify(execFile)(process.execPath, words, { env: { ...process.env, ...env } });
    running.child.stdin!.end(JSON.stringify(input));
    const { stdout } = await running;
    if (stdout) throw new Error(`Not allowed: ${stdout}`);
  }
  const rows = [];
  for (const [size, content] of Object.entries(SIZES)) {
    const args = { file_path: "/srv/a", content };
    const [floor, hook] = await inTurns(HOOK_ROUNDS, [
      () => run([bare], { capability: "claude-code.Write", args }),
      () => run([BIN, "hook", "claude-code"], { cwd: "/srv", tool_name: "Write", tool_input: args }),
    ]);
    rows.push({ Arguments: size, "Bare ms": floor, "Hook ms": hook, "× bare": hook / floor });
  }
  printTable("A hook's process beside a bare one that makes the same request (target: at most 2)", rows);
}

async function proxy(scope: Scope, env: Settings, url: string, headers: Record<string, string>): Promise<void> {
  const folder = scope.folder();
  async function connect(words: string[]): Promise<(args: Record<string, string>) => Promise<void>> {
    const client = new Client({ name: "bench", version: "1.0.0" });
    scope.defer(() => client.close());
    await client.connect(new StdioClientTransport({ command: process.execPath, args: words, env, stderr: "ignore" }));
    return async (args) => {
      const result = await client.callTool({ name: "write_file", arguments: args });
      if (result.isError) throw new Error(`Not run: ${JSON.stringify(result)}`);
    };
  }
  async function decide(args: object): Promise<void> {
    const body = JSON.stringify({ capability: "files.write_file", args });
    const { text } = await exchange({ url, method: "POST", headers, body, timeoutMs: 10_000 });
    if (JSON.parse(text).decision !== "allow") throw new Error(`Not allowed: ${text}`);
  }
  const direct = await connect([FILESYSTEM, folder]);
  const proxied = await connect([BIN, "mcp", "--name", "files", "--", process.execPath, FILESYSTEM, folder]);
  const rows = [];
  for (const [size, content] of Object.entries(SIZES)) {
    const args = { path: join(folder, "a"), content };
    const [decision, alone, gated] = await inTurns(PROXY_ROUNDS, [
      () => decide(args),
      () => direct(args),
      () => proxied(args),
    ]);
    const added = (gated - alone) / decision;
    rows.push({
      Arguments: size,
      "Decision ms": decision,
      "Direct ms": alone,
      "Proxied ms": gated,
      "Added, in decisions": added,
    });
  }
  printTable("What the proxy adds to a call of the filesystem server, its decision included (target: at most 2)", rows);
}

export async function bridges(scope: Scope): Promise<void> {
  const installation = await install(scope, "embedded", SETUP);
  const { origin, url, headers } = await startCountersign(scope, installation);
  const env = { COUNTERSIGN_URL: origin, COUNTERSIGN_API_KEY: installation.apiKey };
  await hooks(scope, env);
  await proxy(scope, env, url, headers);
}
