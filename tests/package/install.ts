import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { startProgram } from "../support/program";
import { ROOT } from "../support/storage";

// A user's shell has none of the settings that npm and the test runner give this process.
const INHERITED =
  /^(npm_(package|lifecycle|command|config_(local_prefix|global_prefix|prefix))|INIT_CWD|NODE_ENV|VITEST|COUNTERSIGN_|DATABASE_URL)/;
export const USER_ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name))),
  // Keeps Prisma's install script from downloading an engine that nothing uses.
  PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
};

export async function run(cwd, [command, ...args], { env = {}, input = "" } = {}) {
  const { child, ended } = startProgram(command, args, { cwd, env: { ...USER_ENV, ...env } });
  child.stdin.on("error", () => {}).end(input);
  const { code, stdout, stderr } = await ended;
  if (code !== 0) throw new Error(`${command} ${args.join(" ")} exited with ${code}:\n${stdout}${stderr}`);
  return stdout.trim();
}

async function packed(scratch) {
  return join(scratch, await run(ROOT, ["npm", "pack", "--silent", "--pack-destination", scratch]));
}

/** A repository of the working tree as it stands, committed or not. */
async function committed(scratch) {
  const repository = join(scratch, "repository");
  const files = await run(ROOT, ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of files.split("\0")) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));
  }
  const settings = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"].flatMap((one) => [
    "-c",
    one,
  ]);
  for (const step of [["init"], ["add", "--all"], ["commit", "--no-verify", "--message", "Snapshot"]]) {
    await run(repository, ["git", ...settings, ...step]);
  }
  return `git+${pathToFileURL(repository)}`;
}

export const SOURCES = { "a tarball": packed, "a git URL": committed };

/** Installs the package into a new, empty project, whose path has a space as many people's do. */
export async function install(scratch, source) {
  const project = join(scratch, "my project");
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  await run(project, ["npm", "install", "--prefer-offline", "--allow-git=root", await source(scratch)]);
  return project;
}
