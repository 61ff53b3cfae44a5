import { z } from "zod";
import type { AgentSettings } from "@/lib/contracts/agents";
import type { Submitted } from "@/lib/contracts/changes";
import { parseInput } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";
import { submit } from "../changes/submit";
import { computeRevision, requireRevision } from "../stale-edit";
import { agentInput, settingsInput } from "./add-agent";
import { requireActiveAgent } from "./agent-keys";
import { readAgentSettings, resolveOwner, storeAgentSettings } from "./store-settings";

const setAgentInput = agentInput.extend({ ...settingsInput, revision: z.string().optional() });

/** Replaces `owner` and `scopes` where they are given. Null and the empty list remove them. */
export async function setAgent(
  { log }: Gate,
  actor: Actor,
  input: z.input<typeof setAgentInput>,
): Promise<Submitted<AgentSettings>> {
  authorize(actor, "agents.manage");
  const { name, owner, scopes, revision } = parseInput(setAgentInput, input);
  return log.reconfigure(async (transaction): Promise<Submitted<AgentSettings>> => {
    await requireActiveAgent(transaction, name);
    const before = (await readAgentSettings(transaction.db, name))!;
    requireRevision(revision, before, `The agent ${name}`);
    const subject = { ...before, scopes: scopes ?? before.scopes };
    if (owner !== undefined && owner !== before.owner)
      subject.owner = owner && (await resolveOwner(transaction, owner));
    if (computeRevision(subject) === computeRevision(before)) return { status: "applied", ...before };
    return submit(transaction, actor, {
      payload: { kind: "agent", subject, before },
      // The owner decides who may vote. A wider scope grants nothing that adding an agent would not.
      isGuarded: subject.owner !== before.owner,
      apply: (authority) => storeAgentSettings(transaction, authority, subject),
    });
  });
}
