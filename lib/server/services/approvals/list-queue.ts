import { cursorOf, placeAt } from "@/lib/approval/queue";
import { ANY_REVIEWER } from "@/lib/approval/routing";
import { APPROVAL_STATES, type ApprovalDetail, QUEUE_PAGE_SIZE } from "@/lib/contracts/approvals";
import { parseInput } from "@/lib/contracts/problem";
import { type QueueFilter, queueFilterSchema, type QueuePage } from "@/lib/contracts/queue";
import type { Prisma } from "../../db/generated/client";
import type { Gate } from "../../gate";
import type { LogView } from "../../log/view";
import { type Actor, authorize, isAllowed } from "../actor";
import { readQueueItems } from "./queue-items";

type Where = Prisma.ApprovalWhereInput;
type Direction = "asc" | "desc";

function inState(state: QueueFilter["state"], now: string): Where {
  if (state === "all") return { state: { in: [...APPROVAL_STATES] } };
  return state === "pending" || state === "approved" ? { state, deadline: { gt: now } } : { state };
}

/** An owner with no role that reads the whole queue gets only their own agents' requests. */
function getOwnerFilter(actor: Actor): Where {
  return actor.kind === "user" && !isAllowed(actor, "approvals.read") ? { owner: actor.email } : {};
}

function matching({ state, agent, capability, rule, mine }: QueueFilter, actor: Actor, now: string): Where {
  const isTheirTurn: Where | false = mine !== undefined &&
    actor.kind === "user" && {
      asked: { hasSome: [ANY_REVIEWER, ...actor.groups] },
      NOT: { voters: { has: actor.email } },
    };
  return { ...inState(state, now), agent, capability, ruleId: rule, ...isTheirTurn, ...getOwnerFilter(actor) };
}

/** The rows that follow the cursor in the queue's order or, going back, precede it. */
function walk(
  { state }: QueueFilter,
  where: Where,
  cursor: string | undefined,
  way: Direction,
): Pick<Prisma.ApprovalFindManyArgs, "where" | "orderBy"> {
  const [time, logIndex] = cursor ? placeAt(cursor) : [0, 0];
  const deadline = new Date(time);
  const isOnward = way === "asc";
  const [beyond, orderBy]: [Where, Prisma.ApprovalOrderByWithRelationInput[]] =
    state === "pending"
      ? [
          {
            deadline: { [isOnward ? "gte" : "lte"]: deadline },
            NOT: { deadline, logIndex: { [isOnward ? "lte" : "gte"]: logIndex } },
          },
          [{ deadline: way }, { logIndex: way }],
        ]
      : [{ logIndex: { [isOnward ? "lt" : "gt"]: logIndex } }, [{ logIndex: isOnward ? "desc" : "asc" }]];
  return { where: { AND: [where, cursor ? beyond : {}] }, orderBy };
}

export function countPending({ db, now }: LogView, filter: Where = {}): Promise<number> {
  return db.approval.count({ where: { ...inState("pending", now), ...filter } });
}

/** Pending requests come most urgent first; all others newest first. */
export async function listQueue({ log }: Gate, actor: Actor, input: unknown = {}): Promise<QueuePage> {
  authorize(actor, "approvals.open");
  const filter = parseInput(queueFilterSchema, input);
  const view = await log.view();
  const page = walk(filter, matching(filter, actor, view.now), filter.after, "asc");
  const rows = await view.db.approval.findMany({ ...page, take: QUEUE_PAGE_SIZE + 1 });
  const items = await readQueueItems(view, actor, rows.slice(0, QUEUE_PAGE_SIZE));
  const next = rows.length > items.length ? cursorOf(items.at(-1)!) : null;
  return {
    items,
    asOf: view.head.size,
    next,
    pendingCount: await countPending(view, getOwnerFilter(actor)),
    now: view.now,
  };
}

/**
 * The ids on either side of a request's place in the filtered queue, which it keeps once decided. Pending requests on
 * which the actor has voted are passed over. Past the last one, `next` starts over, among those that the actor
 * is asked about, so that the round has an end.
 */
export async function neighboursOf(
  { log }: Gate,
  actor: Actor,
  { id, logIndex, decideBy }: Pick<ApprovalDetail, "id" | "logIndex" | "decideBy">,
  filter: QueueFilter,
): Promise<{ previous: string | null; next: string | null }> {
  authorize(actor, "approvals.open");
  const { db, now } = await log.view();
  const unvoted = filter.state === "pending" && actor.kind === "user" && { NOT: { voters: { has: actor.email } } };
  async function first(cursor: string | undefined, way: Direction, mine = filter.mine): Promise<string | null> {
    const others = { ...matching({ ...filter, mine }, actor, now), ...unvoted, id: { not: id } };
    return (await db.approval.findFirst({ ...walk(filter, others, cursor, way), select: { id: true } }))?.id ?? null;
  }
  const place = cursorOf({ deadline: decideBy, logIndex });
  return {
    previous: await first(place, "desc"),
    next: (await first(place, "asc")) ?? (await first(undefined, "asc", unvoted ? "1" : filter.mine)),
  };
}
