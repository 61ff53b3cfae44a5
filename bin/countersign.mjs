#!/usr/bin/env node
import "./require-node.mjs";

const [command, word = "help"] = process.argv.slice(2);

if (command === "hook" && !["config", "install", "help", "--help", "-h"].includes(word)) {
  await import("../dist/hook.mjs").catch((error) => {
    // Coding agents block on exit 2, and carry on after Node's usual 1.
    console.error(`The Countersign hook cannot start: ${error.message}`);
    process.exitCode = 2;
  });
} else {
  await import("../dist/cli.mjs");
}
