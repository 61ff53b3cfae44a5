import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { ROOT } from "./storage";

export const BIN = join(ROOT, "bin/countersign.mjs");

export function launch(args, env, nodeArgs = []) {
  const child = spawn(process.execPath, [...nodeArgs, BIN, ...args], { env: { ...process.env, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  return { child, output, closed: once(child, "close") };
}

/** Runs the built command line. Resolves to `{ code, stdout, stderr }`. */
export async function cli(args, { env = {}, input = "" } = {}) {
  const { child, output, closed } = launch(args, env);
  child.stdin.on("error", () => {}).end(input);
  const [code] = await closed;
  return { code, ...output };
}

/** Starts `countersign serve` on a free port and waits until it is ready. */
export async function spawnServer(env, { args = [], nodeArgs = [], port = 0 } = {}) {
  const { child, output, closed } = launch(["serve", "--port", String(port), ...args], env, nodeArgs);
  const url = await new Promise((resolve, reject) => {
    child.stdout.on("data", () => {
      const ready = /ready at (\S+)/.exec(output.stdout);
      if (ready) resolve(ready[1]);
    });
    closed.then(([code]) => reject(new Error(`The server exited with ${code}: ${output.stderr}`)));
  });
  return {
    url,
    pid: child.pid,
    output,
    setupLink: /\S+\/setup\?\S+/.exec(output.stdout)?.[0],
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      return (await closed)[0];
    },
  };
}
