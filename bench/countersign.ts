import type { DecisionBody } from "@/lib/contracts/decisions";
import { readSettings } from "@/lib/server/config";
import { type Gate, openGate } from "@/lib/server/gate";
import { OPERATOR } from "@/lib/server/services/actor";
import { addAgent } from "@/lib/server/services/agents/add-agent";
import { importCatalog } from "@/lib/server/services/catalog/import-catalog";
import { publishPolicy } from "@/lib/server/services/policy/publish-policy";
import { freePort, startScratchPostgres } from "@/scripts/scratch-postgres";
import type { Contender } from "./contender";
import { isInstalled, type Scope } from "./measure";
import type { Workload } from "./workload";

export type Storage = "PostgreSQL" | "embedded";

/** Those that can be measured here, or the one that `BENCH_STORAGE` names. */
export function storages(): Storage[] {
  const available: Storage[] = isInstalled("pg_config") ? ["PostgreSQL", "embedded"] : ["embedded"];
  return available.filter((storage) => storage === (process.env.BENCH_STORAGE ?? storage));
}

interface Installation {
  storage: Storage;
  env: Record<string, string>;
  apiKey: string;
}

type Setup = Pick<Workload, "catalogs"> & { rules: object[] };

export async function configure(gate: Gate, { catalogs, rules }: Setup): Promise<void> {
  await importCatalog(gate, OPERATOR, {
    files: catalogs.map((catalog) => ({ name: catalog.agent, text: JSON.stringify(catalog) })),
  });
  await publishPolicy(gate, OPERATOR, {
    file: { name: "policy", text: JSON.stringify({ rules }) },
    acceptFindings: true,
  });
}

/** A stopped installation with the workload's catalog and rules. `prepare` may add to it before it closes. */
export async function install(
  scope: Scope,
  storage: Storage,
  setup: Setup,
  prepare?: (gate: Gate, apiKey: string) => Promise<void>,
): Promise<Installation> {
  const postgres = storage === "PostgreSQL" ? await startScratchPostgres() : undefined;
  scope.defer(() => postgres?.remove());
  const env = {
    COUNTERSIGN_DATA_DIR: scope.folder(),
    COUNTERSIGN_STATE_DIR: scope.folder(),
    DATABASE_URL: postgres?.url ?? "",
    COUNTERSIGN_KEYS_FILE: "",
    COUNTERSIGN_URL: "",
  };
  const gate = await openGate(readSettings(env), "http://localhost");
  try {
    await configure(gate, setup);
    const { apiKey } = await addAgent(gate, OPERATOR, { name: "bench" });
    await prepare?.(gate, apiKey);
    return { storage, env, apiKey };
  } finally {
    await gate.close();
  }
}

/** The built server as users run it, console included. */
export async function startCountersign(
  scope: Scope,
  { storage, env, apiKey }: Installation,
): Promise<Contender & { origin: string; pid: number }> {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const { pid } = await scope.server(
    [process.execPath, "bin/countersign.mjs", "serve", "--port", `${port}`],
    `${origin}/healthz`,
    env,
  );
  // The first page switches on Next's async hooks, which every later decision pays for.
  await fetch(`${origin}/login`);
  return {
    name: `Countersign, ${storage}`,
    origin,
    pid: pid!,
    url: `${origin}/api/v1/decisions`,
    headers: { authorization: `Bearer ${apiKey}`, "content-type": "application/json" },
    body: (request) => JSON.stringify(request),
    verdict: ({ decision, record }: DecisionBody) => `${decision} ${record.matched_rule_ids[0] ?? "default"}`,
  };
}
