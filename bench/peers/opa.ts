// OPA in its best form: one indexable rule each, the lowest matching index wins, and the capability comes split so
// that even a glob rule is indexed by its namespace.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort } from "@/scripts/scratch-postgres";
import type { Contender } from "../contender";
import type { Scope } from "../measure";
import type { BenchRequest, BenchRule, Test } from "../workload";

function condition(argument: string, test: Test): string {
  if (test.op === "present") return `input.args.${argument}`;
  if (test.op === "in") return `input.args.${argument} in {${JSON.stringify(test.value).slice(1, -1)}}`;
  return `input.args.${argument} ${test.op === "eq" ? "==" : "!="} "${test.value}"`;
}

function nameCondition(name: string): string {
  if (name.endsWith("*")) return `startswith(input.name, "${name.slice(0, -1)}")`;
  return name.startsWith("*") ? `endswith(input.name, "${name.slice(1)}")` : `input.name == "${name}"`;
}

function writePolicy(scope: Scope, rules: BenchRule[]): string {
  const clauses = rules.map(({ id, effect, match }, index) => {
    const [namespace, name] = match.capability.split(".");
    const tests = Object.entries(match.args).map(([argument, test]) => condition(argument, test));
    const body = [`input.namespace == "${namespace}"`, nameCondition(name!), ...tests].join("; ");
    return `matches contains [${index}, "${effect} ${id}"] if { ${body} }`;
  });
  const path = join(scope.folder(), "policy.rego");
  writeFileSync(
    path,
    ["package gate", 'default verdict := "block default"', "verdict := min(matches)[1]", ...clauses].join("\n"),
  );
  return path;
}

function inputOf({ capability, ...rest }: BenchRequest): object {
  const [namespace, name] = capability.split(".");
  return { namespace, name, ...rest };
}

/** Its decision log goes to a file and is not synced. */
export async function startOpa(scope: Scope, rules: BenchRule[]): Promise<Contender> {
  const address = `127.0.0.1:${await freePort()}`;
  const flags = [
    "--addr",
    address,
    "--skip-version-check",
    "--log-level",
    "error",
    "--set",
    "decision_logs.console=true",
  ];
  await scope.server(["opa", "run", "--server", ...flags, writePolicy(scope, rules)], `http://${address}/health`);
  return {
    name: "OPA",
    url: `http://${address}/v1/data/gate/verdict`,
    headers: { "content-type": "application/json" },
    body: (request) => JSON.stringify({ input: inputOf(request) }),
    verdict: ({ result }: { result: string }) => result,
  };
}

/** Microseconds per evaluation of one request, as `opa bench` reports them. */
export function opaBench(scope: Scope, rules: BenchRule[], request: BenchRequest): number {
  const args = ["bench", "--format", "json", "--stdin-input", "--data", writePolicy(scope, rules), "data.gate.verdict"];
  const output = execFileSync("opa", args, { input: JSON.stringify(inputOf(request)), encoding: "utf8" });
  const { T: nanoseconds, N: runs } = JSON.parse(output) as { T: number; N: number };
  return nanoseconds / runs / 1000;
}
