import { type Command, Option } from "commander";
import type { BacktestResult } from "@/lib/contracts/backtest";
import { EXIT_FAULT, readTextFile } from "../io";
import { fromOption, toOption } from "../period";

interface Options {
  from?: string;
  to?: string;
  json?: boolean;
  arguments?: boolean;
  failOn?: "looser" | "any";
}

/** Arguments are an agent's text, which must not steer the terminal. */
const printable = (text: string): string =>
  text.replace(/\p{C}/gu, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`);

function describe({ total, unchanged, looser, tighter, skipped, groups, groupCount }: BacktestResult): string[] {
  const lines = [`${total} decisions replayed: ${unchanged} unchanged, ${looser} looser, ${tighter} tighter`];
  if (skipped.erased > 0) lines.push(`${skipped.erased} skipped: their intentions were erased`);
  if (skipped.overruled > 0) lines.push(`${skipped.overruled} skipped: the rules did not decide them`);
  for (const { direction, from, to, ruleId, count, examples } of groups) {
    const change = from === to ? `${from} on other terms` : `${from} -> ${to}`;
    lines.push(`${direction}: ${count} ${change} ${ruleId ? `by ${ruleId}` : "without a rule"}`);
    for (const { logIndex, agent, capability, args = "" } of examples) {
      lines.push(`  entry ${logIndex}  ${agent}  ${capability}  ${printable(args)}`.trimEnd());
    }
  }
  if (groupCount > groups.length) lines.push(`and ${groupCount - groups.length} more groups`);
  return lines;
}

async function backtest(name: string, { from, to, json, failOn, ...options }: Options): Promise<void> {
  const input = { file: { name, text: await readTextFile(name) }, from, to, withArguments: options.arguments ?? false };
  const { streamAsOperator } = await import("@/lib/server/operator/operate");
  for await (const { done, total, report } of streamAsOperator("backtestPolicy", input)) {
    if (process.stderr.isTTY) process.stderr.write(report ? "\r\x1b[K" : `\rRead ${done} of ${total} entries`);
    if (!report) continue;
    console.log(json ? JSON.stringify(report) : describe(report).join("\n"));
    if (!failOn) continue;
    const isUntested = report.total === 0 && report.skipped.erased + report.skipped.overruled > 0;
    if (isUntested) console.error("Every decision was skipped, so the policy is untested. Choose another period.");
    if (isUntested || report.looser + (failOn === "any" ? report.tighter : 0) > 0) process.exitCode = EXIT_FAULT;
  }
}

export function addPolicyBacktestCommand(policy: Command): void {
  policy
    .command("backtest <file>")
    .description("replay logged decisions against a policy file and show which would change")
    .addOption(fromOption())
    .addOption(toOption())
    .option("--arguments", "show the examples' argument values")
    .addOption(
      new Option("--fail-on <change>", "exit with 1 if a decision would change so, or all were skipped").choices([
        "looser",
        "any",
      ]),
    )
    .option("--json", "print the report as JSON")
    .action(backtest);
}
