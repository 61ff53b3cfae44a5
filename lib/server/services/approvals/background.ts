import { differencesBetween } from "@/lib/approval/preview";
import type { Background, EarlierStep } from "@/lib/contracts/approvals";
import { bareName } from "@/lib/evidence/actor";
import type { LogView } from "../../log/view";
import { proveEntries } from "../../log/entries";
import type { Actor } from "../actor";
import { mapArguments, readPreviews } from "./arguments";
import { canReadArguments } from "../audience";
import type { LoadedApproval } from "./load";
import { readQueueItems, readQueueRecords, redactQueueItem } from "./queue-items";
import { queueRow } from "./queue-row";

const MAX_STEPS = 10;
const LIKE_COUNTED = 50;
const LIKE_SHOWN = 3;

/** Another agent's steps are left out, since any agent can choose any correlation id. */
async function earlierSteps(
  view: LogView,
  viewer: Actor,
  { story: { decision } }: LoadedApproval,
): Promise<Background["steps"]> {
  const { actor, record } = decision.entry;
  const correlationId = record.correlation.correlation_id;
  const agent = bareName(actor);
  // The first request of a correlation may have had its id made up by the server.
  const opener = /^corr_([0-9a-f]{32})$/.exec(correlationId)?.[1];
  const rows = await view.db.logEntry.findMany({
    where: {
      OR: [{ correlationId }, ...(opener ? [{ request: opener }] : [])],
      type: "decision",
      agent,
      index: { lt: decision.index },
    },
    select: { index: true },
    orderBy: { index: "desc" },
    take: MAX_STEPS + 1,
  });
  if (rows.length === 0) return { listed: [], hasMore: false };
  const indexes = rows
    .slice(0, MAX_STEPS)
    .map(({ index }) => Number(index))
    .reverse();
  const previews = await readPreviews(view, indexes);
  const held = await readQueueItems(
    view,
    viewer,
    await view.db.approval.findMany({ where: { logIndex: { in: indexes } } }),
  );
  const listed = (await proveEntries(view, indexes)).flatMap(({ index, entry }, at): EarlierStep[] => {
    if (entry.type !== "decision" || entry.actor !== actor || entry.record.correlation.correlation_id !== correlationId)
      return [];
    const item = held.find(({ logIndex }) => logIndex === index);
    const isRestricted = item?.isRestricted ?? !canReadArguments(viewer, { owner: entry.owner });
    const step = { logIndex: index, at: entry.at, capability: entry.capability, outcome: entry.record.decision };
    const preview = item ? item.preview : isRestricted ? null : previews[at]!;
    return [{ ...step, preview, isRestricted, approval: item ? { id: item.id, state: item.state } : null }];
  });
  return { listed, hasMore: rows.length > MAX_STEPS };
}

async function likeRequests(
  view: LogView,
  viewer: Actor,
  { approval, story, intention }: LoadedApproval,
): Promise<Background["like"]> {
  const { agent, capability, ruleId, logIndex } = queueRow(approval, story.decision);
  const rows = await view.db.approval.findMany({
    where: {
      agent,
      capability,
      ruleId,
      logIndex: { lt: logIndex },
      state: { in: ["approved", "consumed", "rejected"] },
    },
    orderBy: { logIndex: "desc" },
    take: LIKE_COUNTED,
  });
  const records = await readQueueRecords(view, rows.slice(0, LIKE_SHOWN));
  const latest = records.map((record) => redactQueueItem(viewer, record));
  const previous = records[0]?.request;
  const [differences = null] =
    intention && previous && canReadArguments(viewer, previous)
      ? await mapArguments(view, [previous.logIndex], (args) => differencesBetween(args, intention.value.args))
      : [];
  const rejected = rows.filter(({ state }) => state === "rejected").length;
  return { approved: rows.length - rejected, rejected, latest, differences };
}

/** What helps to judge a request without being part of it. Each related request has its own audience. */
export async function backgroundOf(view: LogView, viewer: Actor, loaded: LoadedApproval): Promise<Background> {
  return { steps: await earlierSteps(view, viewer, loaded), like: await likeRequests(view, viewer, loaded) };
}
