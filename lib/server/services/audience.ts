// Who may read a request's arguments. The answer comes from proved entries, so an edited row cannot widen it.
import { canDecide } from "@/lib/approval/eligibility";
import { advance, type Approval, approvalOpenedBy } from "@/lib/approval/machine";
import { isProblem } from "@/lib/contracts/problem";
import { requestOf } from "../ids";
import { readStories, type Story } from "../log/story";
import type { LogView } from "../log/view";
import { type Actor, actorName, isAllowed } from "./actor";

export interface Audience {
  /** The agent's owner at the time of the request. */
  readonly owner: string | null | undefined;
  /** Undefined if the decision opened no approval, in which case nobody may decide it. */
  readonly approval?: Approval | undefined;
}

export interface ProvedRequest extends Audience {
  readonly logIndex: number;
}

/** True for auditors, the request's owner, its voters and the people who may decide it. */
export function canReadArguments(actor: Actor, audience: Audience | undefined): boolean {
  if (isAllowed(actor, "intentions.read")) return true;
  if (actor.kind !== "user" || !audience) return false;
  const { owner, approval } = audience;
  if (owner === actor.email) return true;
  if (!approval) return false;
  return canDecide(approval, actor) || approval.votes.some((vote) => vote.actor === actorName(actor));
}

function replayStory({ decision: { index, entry }, steps }: Story): ProvedRequest {
  const opened = approvalOpenedBy(entry);
  const approval = opened && steps.reduce((current, step) => advance(current, step.entry), opened);
  return { logIndex: index, owner: entry.owner, approval };
}

/**
 * The requests with these approval or decision `ids`, in order. One that cannot be proved is undefined: its review page
 * raises the alarm, and one bad row must not take a list down.
 */
export async function readProvedRequests(
  view: LogView,
  ids: readonly string[],
): Promise<(ProvedRequest | undefined)[]> {
  if (ids.length === 0) return [];
  const requestIds = ids.map((id) => requestOf(id, "apr") ?? requestOf(id, "dec"));
  try {
    const stories = await readStories(
      view,
      requestIds.filter((requestId) => requestId !== undefined),
    );
    return requestIds.map((requestId) => {
      const story = stories.get(requestId ?? "");
      return story && replayStory(story);
    });
  } catch (error) {
    if (!isProblem(error)) throw error;
    if (ids.length === 1) return [undefined];
    const half = ids.length >> 1;
    return [
      ...(await readProvedRequests(view, ids.slice(0, half))),
      ...(await readProvedRequests(view, ids.slice(half))),
    ];
  }
}
