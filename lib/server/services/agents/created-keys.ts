import type { CreatedKey } from "@/lib/contracts/agents";
import { actorNamed } from "@/lib/evidence/actor";
import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";
import { raisingAlarm } from "../alarms/raise";
import { entriesAfter } from "../changes/standing";

/** Lists the keys that still work although the person who created them, and may have kept them, is disabled. */
export async function listKeysOfDisabledPeople(gate: Gate, actor: Actor): Promise<CreatedKey[]> {
  authorize(actor, "agents.manage");
  const view = await gate.log.view();
  const disabled = await view.db.user.findMany({ where: { disabled: true }, select: { email: true } });
  if (disabled.length === 0) return [];
  const disabledEmails = new Set(disabled.map(({ email }) => email));
  const rows = await view.db.agentKey.findMany({
    where: {
      revokedAt: null,
      OR: [{ expiresAt: null }, { expiresAt: { gt: view.now } }],
      agent: { ownerDisabled: false },
    },
    select: { id: true },
  });
  const usableIds = new Set(rows.map(({ id }) => id));

  return raisingAlarm(gate, "agent_keys", async () => {
    const keys = new Map<string, CreatedKey>();
    for await (const { entry } of entriesAfter(view, ["agent_key_added", "agent_key_retired"], -1)) {
      const { key_id: id, agent, expires_at: expiresAt = null } = entry;
      const createdBy = actorNamed(entry.actor, "user");
      if (entry.type === "agent_key_retired") {
        if (keys.has(id)) keys.set(id, { ...keys.get(id)!, expiresAt, isRotated: true });
      } else if (createdBy && disabledEmails.has(createdBy) && usableIds.has(id)) {
        keys.set(id, { id, agent, createdBy, expiresAt, isRotated: false });
      }
    }
    return [...keys.values()];
  });
}
