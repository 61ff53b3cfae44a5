// Installs and builds whatever is missing or stale. It runs before any dependency exists, so it uses Node alone.
// Usage: node scripts/ready.mjs [LAST_STEP], by default "console"
import "../bin/require-node.mjs";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

process.chdir(join(import.meta.dirname, ".."));

const STAMP = ".built-from";
const node = process.execPath;
const shared = ["package-lock.json", "tsconfig.json", "prisma/schema.prisma", "lib", "schemas"];
const steps = [
  {
    name: "dependencies",
    inputs: ["package-lock.json"],
    output: "node_modules",
    command: ["npm", "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"],
    // As a package's "prepare" script, this inherits the settings of an npm command that is about something else.
    env: {
      npm_config_global: "false",
      npm_config_location: "project",
      npm_config_dry_run: "false",
      npm_config_loglevel: "error",
    },
  },
  {
    name: "database client",
    inputs: ["package-lock.json", "prisma/schema.prisma"],
    output: "lib/server/db/generated",
    command: [node, "node_modules/prisma/build/index.js", "generate", "--no-hints"],
    // Generating needs no schema engine; naming any file stops Prisma from downloading one.
    env: { PRISMA_SCHEMA_ENGINE_BINARY: node, CHECKPOINT_DISABLE: "1" },
  },
  { name: "server", inputs: [...shared, "scripts/bundle.mjs"], output: "dist", command: [node, "scripts/bundle.mjs"] },
  {
    name: "console",
    inputs: [
      ...shared,
      "app",
      "components",
      "public",
      "instrumentation-client.ts",
      "next.config.mjs",
      "postcss.config.mjs",
    ],
    output: ".next",
    command: [node, "node_modules/next/dist/bin/next", "build", "--webpack"],
    env: { NEXT_TELEMETRY_DISABLED: "1", NODE_ENV: "production" },
  },
  {
    name: "types",
    inputs: [...shared, "scripts/declare.mjs"],
    output: "dist/types",
    command: [node, "scripts/declare.mjs"],
  },
];

function filesUnder(path) {
  if (!existsSync(path) || /\.test\.tsx?$|\/(generated|testing)$/.test(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesUnder(join(path, name)));
}

function fingerprint(inputs) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesUnder)) hash.update(`${file}\0`).update(readFileSync(file));
  return hash.digest("hex");
}

// npm runs "prepare" after it has installed this folder's dependencies itself. Installing again would undo its work.
const isAfterInstall =
  process.env.npm_lifecycle_event === "prepare" &&
  ["install", "ci"].includes(process.env.npm_command) &&
  existsSync("node_modules");
if (isAfterInstall) {
  // With --omit=dev there is nothing to build with. `npm start` will fetch it.
  if (!existsSync("node_modules/esbuild")) process.exit(0);
  writeFileSync(join("node_modules", STAMP), fingerprint(steps[0].inputs));
}

for (const { name, inputs, output, command, env } of steps) {
  const stamp = join(output, STAMP);
  const wanted = fingerprint(inputs);
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== wanted) {
    console.error(`Preparing the ${name}…`);
    const { status } = spawnSync(command[0], command.slice(1), {
      stdio: ["ignore", 2, 2],
      env: { ...process.env, ...env },
    });
    if (status !== 0) {
      console.error(`Preparing the ${name} failed.`);
      process.exit(1);
    }
    writeFileSync(stamp, wanted);
  }
  if (name === (process.argv[2] ?? "console")) break;
}
