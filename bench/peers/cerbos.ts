// Cerbos has no order among rules. A namespace is a resource kind, each rule that holds outputs its index, and the
// caller takes the lowest.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort } from "@/scripts/scratch-postgres";
import type { Contender } from "../contender";
import type { Scope } from "../measure";
import type { BenchRule, Test } from "../workload";
import { findPeer } from "./packages";

function condition(argument: string, test: Test): string {
  const [isPresent, value] = [`has(R.attr.${argument})`, `R.attr.${argument}`];
  if (test.op === "present") return isPresent;
  return `${isPresent} && ${value} ${{ eq: "==", ne: "!=", in: "in" }[test.op]} ${JSON.stringify(test.value)}`;
}

/** Its globs match between colons. */
function kindAndAction(capability: string): [string, string] {
  return capability.replace("_", ":").split(".") as [string, string];
}

function writePolicies(folder: string, rules: BenchRule[]): void {
  const byKind = new Map<string, object[]>();
  rules.forEach(({ match }, index) => {
    const [kind, action] = kindAndAction(match.capability);
    const tests = Object.entries(match.args).map(([argument, test]) => condition(argument, test));
    const rule = {
      actions: [action],
      roles: ["agent"],
      effect: "EFFECT_ALLOW",
      condition: { match: { expr: tests.join(" && ") } },
      output: { when: { ruleActivated: String(index) } },
    };
    byKind.set(kind, [...(byKind.get(kind) ?? []), rule]);
  });
  mkdirSync(folder);
  for (const [resource, rules] of byKind) {
    const policy = { apiVersion: "api.cerbos.dev/v1", resourcePolicy: { resource, version: "default", rules } };
    writeFileSync(join(folder, `${resource}.json`), JSON.stringify(policy));
  }
}

/** Its decision log goes to a file and is not synced. */
export async function startCerbos(scope: Scope, rules: BenchRule[]): Promise<Contender | undefined> {
  const build = `cerbos-${process.platform}-${process.arch}`;
  const program = findPeer(`@cerbos/${build}/${build}`);
  if (!program) return undefined;
  const folder = scope.folder();
  writePolicies(join(folder, "policies"), rules);
  const address = `127.0.0.1:${await freePort()}`;
  const settings = {
    server: { httpListenAddr: address, grpcListenAddr: `127.0.0.1:${await freePort()}`, metricsEnabled: false },
    storage: { driver: "disk", disk: { directory: join(folder, "policies"), watchForChanges: false } },
    audit: { enabled: true, accessLogsEnabled: false, backend: "file", file: { path: join(folder, "audit") } },
    telemetry: { disabled: true },
  };
  writeFileSync(join(folder, "settings.yaml"), JSON.stringify(settings));
  const command = [program, "server", "--log-level", "error", "--config", join(folder, "settings.yaml")];
  await scope.server(command, `http://${address}/_cerbos/health`);
  return {
    name: "Cerbos",
    url: `http://${address}/api/check/resources`,
    headers: { "content-type": "application/json" },
    body({ capability, args }) {
      const [kind, action] = kindAndAction(capability);
      const resources = [{ actions: [action], resource: { kind, id: "any", attr: args } }];
      return JSON.stringify({ principal: { id: "bench", roles: ["agent"] }, resources });
    },
    verdict({ results: [{ outputs = [] }] }: { results: [{ outputs?: { val: number }[] }] }) {
      const rule = rules[Math.min(...outputs.map(({ val }) => val))];
      return rule ? `${rule.effect} ${rule.id}` : "block default";
    },
  };
}
