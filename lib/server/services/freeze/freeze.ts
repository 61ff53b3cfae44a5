import { z } from "zod";
import { ALL_AGENTS } from "@/lib/approval/freeze";
import { prose } from "@/lib/contracts/ballots";
import type { FreezeResult } from "@/lib/contracts/freezes";
import { shortName } from "@/lib/contracts/identifiers";
import { parseInput, Problem } from "@/lib/contracts/problem";
import { bareName } from "@/lib/evidence/actor";
import type { Gate } from "../../gate";
import { proveEntries } from "../../log/entries";
import type { LogTransaction } from "../../log/transaction";
import { type Actor, actorName, authorize } from "../actor";
import { requireActiveAgent } from "../agents/agent-keys";
import { settleApprovals } from "../approvals/close";
import { readFreezes } from "./list-freezes";

/** Without `agent`, it concerns all agents, those added later included. */
const freezeInput = z.object({ agent: shortName.optional(), note: prose.default("") });
type FreezeInput = z.input<typeof freezeInput>;
const unfreezeInput = freezeInput.extend({ revision: z.string().optional() });

/**
 * Blocks the agent's decisions and voids its open approvals, on every instance, in one short commit. Their
 * cancellations are logged afterwards, so that a long queue cannot delay the stop.
 */
export async function freeze(gate: Gate, actor: Actor, input: FreezeInput): Promise<FreezeResult> {
  authorize(actor, "agents.freeze");
  const { agent, note } = parseInput(freezeInput, input);
  const result = await gate.log.reconfigure(async (transaction): Promise<FreezeResult> => {
    if (agent) await requireActiveAgent(transaction, agent);
    const existingIndex = await appendFreeze(transaction, actorName(actor), { agent, note });
    if (existingIndex === undefined) return { agent: agent ?? null, existing: null, isNoteAdded: false };
    const { entry } = (await proveEntries(transaction, [existingIndex]))[0]!;
    return { agent: agent ?? null, existing: { by: bareName(entry.actor), at: entry.at }, isNoteAdded: note !== "" };
  });
  await settleApprovals(gate);
  return result;
}

/**
 * Freezes `agent`, or all agents, in a transaction of `log.reconfigure`. If that scope is already frozen, it only logs
 * `note` and returns the index of the freeze in force.
 */
export async function appendFreeze(
  transaction: LogTransaction,
  actor: string,
  { agent, note }: FreezeInput,
): Promise<number | undefined> {
  const scope = agent ?? ALL_AGENTS;
  const { frozen, frozenAt } = await transaction.configuration();
  const existingIndex = frozen.has(scope) ? frozenAt.get(scope) : undefined;
  if (existingIndex !== undefined && !note) return existingIndex;
  const logIndex = transaction.append({ type: "frozen", actor, agent }, note ? { note } : undefined);
  transaction.announce({ topic: "freeze" });
  if (existingIndex !== undefined) return existingIndex;
  const row = { scope, logIndex, lifted: false };
  await transaction.db.freeze.upsert({ where: { scope }, create: row, update: row });
  return undefined;
}

/**
 * Lifts one freeze and returns the scopes still frozen. What the freeze cancelled stays cancelled. With `revision`, it
 * refuses if the scope has been frozen again since that revision was read.
 */
export async function unfreeze(
  { log }: Gate,
  actor: Actor,
  input: z.input<typeof unfreezeInput>,
): Promise<{ stillFrozen: string[] }> {
  authorize(actor, "agents.manage");
  const { agent, note, revision } = parseInput(unfreezeInput, input);
  const scope = agent ?? ALL_AGENTS;
  return log.reconfigure(async (transaction) => {
    const configuration = await transaction.configuration();
    const { frozen } = configuration;
    if (!frozen.has(scope)) {
      const hint = frozen.has(ALL_AGENTS) ? " All agents are frozen together, and can only be resumed together." : "";
      throw new Problem("conflict", `There is no freeze of ${agent ?? "all agents"} to lift.${hint}`);
    }
    if (revision !== undefined) {
      const freezes = await readFreezes(transaction, configuration);
      if (freezes.find((other) => other.agent === (agent ?? null))?.revision !== revision) {
        const message = `Someone froze ${agent ?? "all agents"} again after you opened this dialog, so nothing was lifted.`;
        throw new Problem("conflict", `${message} Reload the page and read the banner.`);
      }
    }
    transaction.append({ type: "unfrozen", actor: actorName(actor), agent }, note ? { note } : undefined);
    await transaction.db.freeze.update({ where: { scope }, data: { lifted: true } });
    transaction.announce({ topic: "freeze" });
    return { stillFrozen: [...frozen].filter((other) => other !== scope) };
  });
}
