import { advance } from "@/lib/loop/advance";
import type { Ports } from "@/lib/loop/ports";
import type { Ending, RunResult, RunState } from "@/lib/loop/state";
import { asProblem } from "../../failure";
import type { Gate } from "../../gate";
import type { AgentActor } from "../actor";
import type { Authorized } from "../decisions/authorized";
import { endRun } from "./end-run";
import { execute } from "./executors/execute";
import { gatePort } from "./gate-port";
import { Journal } from "./journal";
import { offeredTools } from "./model/offered-tools";
import { proposerFor } from "./model/proposer";
import type { Close } from "./row";
import type { Slot } from "./runner";
import { LARGE_RUN_SIZE, MAX_RUN_SIZE } from "./sizes";
import { asTexts } from "./transcript";
import { HEAVY_SIZE, takeTurn } from "./turns";

export interface Drive {
  slot: Slot;
  agent: AgentActor;
  /** New, or suspended. All of it is in the log already. */
  state: RunState;
  /** Resolves once the run has a place among the large ones. */
  enterLarge: () => Promise<void>;
  /** The caller has gone away. */
  signal?: AbortSignal | undefined;
}

function closeOf(ending: Exclude<Ending, { status: "suspended" }>): Omit<Close, "actor"> {
  const { status } = ending;
  if (status === "completed") return { status, texts: asTexts({ summary: ending.summary }) };
  return { status, code: ending.code, texts: asTexts({ reason: ending.reason.toWellFormed() }) };
}

/** Moves a run as far as it will go, on this gate. A model must be set. */
export async function driveRun(gate: Gate, { slot, agent, state, enterLarge, signal }: Drive): Promise<RunResult> {
  const { log } = gate;
  const { id } = slot.run;
  const journal = new Journal(gate, slot.run, state);
  // What is logged of a finished step goes out while the model thinks, and is awaited before anything else is logged.
  let behind: Promise<unknown> = Promise.resolve();
  const writeBehind = (writing: Promise<unknown>): void => void (behind = Promise.allSettled([behind, writing]));

  async function save(saved: RunState): Promise<void> {
    const { ending, steps } = saved;
    if (!ending && steps.at(-1)?.status !== "running") return writeBehind(journal.write(saved));
    await behind;
    if (!ending) {
      await journal.write(saved);
      if (performance.now() < slot.leasedUntil) return;
      throw new Error("This instance lost touch with the database, so the run may have been ended by another.");
    }
    // A suspension was stored with its approval.
    if (ending.status === "suspended") return;
    const isLogged = await log.transact(async (transaction) => {
      // Until it has consumed the approval, a resume can end only the wait that it found.
      const where = slot.leasedUntil > 0 ? { id } : { id, approvalId: state.steps.at(-1)!.approval!.id };
      if (slot.leasedUntil > 0) journal.writeIn(transaction, saved);
      return endRun(transaction, where, { actor: `agent:${agent.name}`, ...closeOf(ending) });
    });
    if (!isLogged) throw new Error("The log already has another ending for it.");
  }

  let heldSize = 0;
  async function hold(size: number): Promise<void> {
    const growth = size - heldSize;
    heldSize = size;
    if (size > MAX_RUN_SIZE) throw new Error(`It would take the run past its limit of ${MAX_RUN_SIZE / 2 ** 20} MiB.`);
    if (size <= LARGE_RUN_SIZE) return;
    await enterLarge();
    slot.cutOff.signal.throwIfAborted();
    if (growth > HEAVY_SIZE) await takeTurn();
  }

  const port = gatePort(gate, { slot, agent, state, journal });
  const ports: Ports<Authorized> = {
    propose: proposerFor(gate.settings.loop.model!),
    gate: {
      decide: (...given) => behind.then(() => port.decide(...given)).catch(rethrow),
      consume: (...given) => port.consume(...given).catch(rethrow),
      report: async (...given) => writeBehind(port.report(...given)),
      withdraw: port.withdraw,
    },
    tools: {
      offered: offeredTools(await log.knownConfiguration(), agent.name),
      // A call that has begun is left to finish, even if the run is told to stop.
      execute: async (permit) => execute(gate, await log.knownConfiguration(), permit, slot.cutOff.signal),
    },
    now: () => performance.now(),
    save,
    hold,
    pause: takeTurn,
    signal: AbortSignal.any([slot.stopping.signal, ...(signal ? [signal] : [])]),
  };
  return advance(state, ports).finally(() => behind);
}

/** The loop quotes an error in its reason, so it must be one that a caller may see. */
function rethrow(error: unknown): never {
  throw asProblem(error);
}
