import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { readSettings } from "@/lib/server/config";
import { type Gate, openGate } from "@/lib/server/gate";
import { OPERATOR } from "@/lib/server/services/actor";
import { addAgent } from "@/lib/server/services/agents/add-agent";
import { authenticateAgent } from "@/lib/server/services/agents/authenticate";
import { decide } from "@/lib/server/services/decisions/decide";
import { configure } from "./countersign";
import type { Scope } from "./measure";
import { makeWorkload, type Workload } from "./workload";

/** Logs `count` real decisions, one in ten of them under the correlation id `tenth`. */
export async function fillLog(
  gate: Gate,
  apiKey: string,
  count: number,
  { requests }: Pick<Workload, "requests"> = makeWorkload(1000),
): Promise<void> {
  const agent = await authenticateAgent(gate, apiKey);
  let next = 0;
  const worker = async (): Promise<void> => {
    for (let at = next++; at < count; at = next++) {
      const correlation = at % 10 === 0 ? { correlation_id: "tenth" } : undefined;
      await decide(gate, agent, { ...requests[at % requests.length], correlation });
    }
  };
  await Promise.all(Array.from({ length: 256 }, worker));
}

const AGENTS = 10;

/**
 * The settings of a stopped embedded installation whose log has `size` entries or a few more. Ten agents, from
 * `agent-0` on, made a tenth each. With BENCH_KEEP_DIR set, it is kept in that folder and topped up on the next run.
 */
export async function filledInstallation(
  scope: Scope,
  size: number,
  workload: Workload,
): Promise<Record<string, string>> {
  const kept = process.env.BENCH_KEEP_DIR;
  const folder = kept ? join(kept, String(size)) : scope.folder();
  mkdirSync(folder, { recursive: true });
  const env = {
    COUNTERSIGN_DATA_DIR: folder,
    COUNTERSIGN_STATE_DIR: scope.folder(),
    DATABASE_URL: "",
    COUNTERSIGN_KEYS_FILE: "",
    COUNTERSIGN_URL: "",
  };
  const gate = await openGate(readSettings(env), "http://localhost");
  try {
    let agents = await gate.db.agent.count();
    if (agents === 0) await configure(gate, workload);
    for (let logged; (logged = (await gate.log.view()).head.size) < size; agents++) {
      const { apiKey } = await addAgent(gate, OPERATOR, { name: `agent-${agents}` });
      await fillLog(gate, apiKey, Math.min(size / AGENTS, size - logged), workload);
    }
    return env;
  } finally {
    await gate.close();
  }
}
