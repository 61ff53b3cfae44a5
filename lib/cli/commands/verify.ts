import type { Command } from "commander";
import { EXIT_FAULT, EXIT_USAGE, readTextFile } from "../io";

interface Options {
  key: string;
  since?: string;
  json?: boolean;
}

export function addVerifyCommand(program: Command): void {
  program
    .command("verify")
    .description("check an evidence bundle, offline")
    .argument("<path>", "the bundle's folder or zip file")
    .requiredOption("--key <vkey>", "the log's verifier key, from somewhere other than the bundle")
    .option("--since <file>", "a checkpoint kept from earlier, which the log must extend")
    .option("--json", "print the report as JSON")
    .action(async (path: string, { key, since, json }: Options) => {
      const { verifyPath } = await import("./verify-path");
      const { describeReport } = await import("@/lib/evidence/bundle/describe");
      const report = await verifyPath(path, key, since === undefined ? undefined : await readTextFile(since));
      console.log(json ? JSON.stringify(report) : describeReport(report).join("\n"));
      if (!report.ok) process.exitCode = report.code === "since_needs_full_bundle" ? EXIT_USAGE : EXIT_FAULT;
    });
}
