import type { ChangeSummary } from "@/lib/contracts/changes";
import { isTampering } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import type { LogView } from "../../log/view";
import { type Actor, authorize, isAllowed, type UserActor } from "../actor";
import { loadChanges } from "./load";

const PAGE = 50;

interface ChangePage {
  changes: ChangeSummary[];
  /** The `before` of the next page. */
  next: number | null;
}

async function readPage(view: LogView, closed: boolean, before = view.head.size): Promise<ChangePage> {
  const rows = await view.db.$queryRaw<{ index: bigint }[]>`
    SELECT index FROM log_entries proposal
    WHERE type = 'change_proposed' AND index < ${before}::bigint AND ${closed}::boolean = EXISTS (
      SELECT FROM log_entries WHERE request = proposal.request AND type = 'change_closed')
    ORDER BY index DESC LIMIT ${PAGE + 1}::int`;
  const indexes = rows.slice(0, PAGE).map(({ index }) => Number(index));
  const changes = (await loadChanges(view, indexes)).map(({ summary }) => summary);
  return { changes, next: rows.length > PAGE ? indexes.at(-1)! : null };
}

/** The open changes or the closed ones, newest first. */
export async function listChanges(
  { log }: Gate,
  actor: Actor,
  { closed = false, before }: { closed?: boolean; before?: number } = {},
): Promise<ChangePage> {
  authorize(actor, "policy.read");
  return log.read((view) => readPage(view, closed, before));
}

/** The changes that this person could approve now. Every page asks, so a damaged log is left to the alarm banner. */
export async function changesAwaiting(gate: Gate, actor: UserActor): Promise<ChangeSummary[]> {
  if (!isAllowed(actor, "policy.write")) return [];
  try {
    const { changes } = await listChanges(gate, actor);
    return changes.filter(({ state, proposer }) => state === "waiting" && proposer !== actor.email);
  } catch (error) {
    if (isTampering(error)) return [];
    throw error;
  }
}
