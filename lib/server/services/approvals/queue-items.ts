import { isOpen, stateAt } from "@/lib/approval/machine";
import type { ApprovalState } from "@/lib/contracts/approvals";
import type { QueueItem } from "@/lib/contracts/queue";
import type { Approval as Row } from "../../db/generated/client";
import type { LogView } from "../../log/view";
import type { Actor } from "../actor";
import { readPreviews } from "./arguments";
import { canReadArguments, type ProvedRequest, readProvedRequests } from "../audience";

const MAX_CACHED_PREVIEWS = 5000;
/** By intention hash. Used for open requests only, whose intentions cannot have been erased. */
const previewCache = new Map<string, string>();

/** A row of the queue before access control. Only `redactQueueItem` may pass it on to a person. */
export interface QueueRecord {
  item: QueueItem;
  request: ProvedRequest | undefined;
}

function getCacheKey({ item, request }: QueueRecord): string | undefined {
  return isOpen(item.state) ? request?.approval?.intentionHash : undefined;
}

export async function readQueueRecords(view: LogView, rows: readonly Row[]): Promise<QueueRecord[]> {
  const requests = await readProvedRequests(
    view,
    rows.map(({ id }) => id),
  );
  const records = rows.map(
    ({ id, agent, owner, capability, intentionHash, ruleId, asked, voters, ...row }, position) => {
      const deadline = row.deadline.toISOString();
      const state = stateAt({ state: row.state as ApprovalState, deadline }, view.now);
      const item: QueueItem = {
        ...{ id, state, agent, owner, capability, intentionHash, ruleId, asked, voters, deadline },
        logIndex: Number(row.logIndex),
        requestedAt: row.requestedAt.toISOString(),
        preview: null,
        isRestricted: false,
      };
      return { item, request: requests[position] };
    },
  );
  for (const record of records) record.item.preview = previewCache.get(getCacheKey(record) ?? "") ?? null;
  const unread = records.filter(({ item, request }) => request && item.preview === null);
  const previews = await readPreviews(
    view,
    unread.map(({ request }) => request!.logIndex),
  );
  unread.forEach((record, position) => {
    const preview = (record.item.preview = previews[position]!);
    const key = getCacheKey(record);
    if (key && preview !== null) previewCache.set(key, preview);
  });
  for (const key of previewCache.keys()) {
    if (previewCache.size <= MAX_CACHED_PREVIEWS) break;
    previewCache.delete(key);
  }
  return records;
}

/** Returns `item` itself if `actor` may read its arguments, else a copy without the preview. */
export function redactQueueItem(actor: Actor, { item, request }: QueueRecord): QueueItem {
  return !request || canReadArguments(actor, request) ? item : { ...item, preview: null, isRestricted: true };
}

export async function readQueueItems(view: LogView, actor: Actor, rows: readonly Row[]): Promise<QueueItem[]> {
  return (await readQueueRecords(view, rows)).map((record) => redactQueueItem(actor, record));
}
