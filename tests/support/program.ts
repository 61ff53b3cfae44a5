import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { extname } from "node:path";

const INTERPRETERS = { ".sh": "bash", ".py": "python3", ".mjs": process.execPath };

export const isInstalled = (program) => !spawnSync(program, ["--version"]).error;

/** Starts a script. `ended` resolves to `{ code, stdout, stderr }`; `output` fills as it runs. */
export function startScript(path, args = [], env = {}) {
  return startProgram(INTERPRETERS[extname(path)], [path, ...args], { env: { ...process.env, ...env } });
}

export function startProgram(command, args, options) {
  const child = spawn(command, args, options);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  return { child, output, ended: once(child, "close").then(([code]) => ({ code, ...output })) };
}
