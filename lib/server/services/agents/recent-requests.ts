import type { RecentRequest } from "@/lib/contracts/connect";
import { parseInput } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { proveEntries } from "../../log/entries";
import { searchLog } from "../../log/search";
import { type Actor, authorize } from "../actor";
import { raisingAlarm } from "../alarms/raise";
import { agentInput } from "./add-agent";

const SHOWN = 5;

/** An agent's latest decisions, newest first. They are read from the log on demand, so deciding pays nothing for them. */
export async function recentRequests(gate: Gate, actor: Actor, input: { name: string }): Promise<RecentRequest[]> {
  authorize(actor, "agents.manage");
  const { name } = parseInput(agentInput, input);
  const proved = await raisingAlarm(gate, `agent:${name}`, async () => {
    const view = await gate.log.view();
    const page = { before: view.head.size, order: "newest", limit: SHOWN } as const;
    return proveEntries(view, await searchLog(view.db, { agent: name, types: ["decision"] }, page));
  });
  return proved.flatMap(({ index, entry }) => {
    if (entry.type !== "decision") return [];
    const { decision, reason_codes } = entry.record;
    return { index, at: entry.at, capability: entry.capability, outcome: decision, reasonCodes: reason_codes };
  });
}
