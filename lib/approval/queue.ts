// Keeps a page of the queue current from pushed rows, so that the server need not draw it again for each viewer.
import { QUEUE_PAGE_SIZE } from "@/lib/contracts/approvals";
import type { QueueFilter, QueueItem, QueuePage, Viewer } from "@/lib/contracts/queue";
import { ANY_REVIEWER } from "./routing";

type Place = [deadlineMs: number, logIndex: number];

const placeOf = ({ deadline, logIndex }: Pick<QueueItem, "deadline" | "logIndex">): Place => [
  Date.parse(deadline),
  logIndex,
];

export const cursorOf = (item: Pick<QueueItem, "deadline" | "logIndex">): string => placeOf(item).join("_");
export const placeAt = (cursor: string): Place => cursor.split("_").map(Number) as Place;

/** Pending requests come most urgent first; all others newest first. */
function compare({ state }: QueueFilter, left: Place, right: Place): number {
  return state === "pending" ? left[0] - right[0] || left[1] - right[1] : right[1] - left[1];
}

/** The database's twin of this is in the service that lists the queue. A test holds the two equal. */
function matches(item: QueueItem, { state, agent, capability, rule, mine }: QueueFilter, viewer: Viewer): boolean {
  const isAsked = item.asked.some((group) => group === ANY_REVIEWER || viewer.groups.includes(group));
  return (
    (state === "all" || state === item.state) &&
    (!agent || agent === item.agent) &&
    (!capability || capability === item.capability) &&
    (!rule || rule === item.ruleId) &&
    (!mine || (isAsked && !item.voters.includes(viewer.email)))
  );
}

export type PushedRows = ReadonlyMap<string, { item: QueueItem; asOf: number }>;

/** The page with the rows pushed since it was read. What lies beyond its ends belongs to other pages. */
export function withPushed(
  page: QueuePage,
  pushed: PushedRows,
  filter: QueueFilter,
  viewer: Viewer,
): Pick<QueuePage, "items" | "next"> {
  const rows = new Map(page.items.map((item) => [item.id, item]));
  for (const { item, asOf } of pushed.values()) {
    if (asOf <= page.asOf) continue;
    const isAfter = (cursor: string): boolean => compare(filter, placeOf(item), placeAt(cursor)) > 0;
    const isOnPage = (!filter.after || isAfter(filter.after)) && !(page.next && isAfter(page.next));
    if (isOnPage && matches(item, filter, viewer)) rows.set(item.id, item);
    else rows.delete(item.id);
  }
  const sorted = [...rows.values()].sort((left, right) => compare(filter, placeOf(left), placeOf(right)));
  const items = sorted.slice(0, QUEUE_PAGE_SIZE);
  return { items, next: sorted.length > items.length ? cursorOf(items.at(-1)!) : page.next };
}

/** Requests are alike if one agent asked for one capability and one rule held them. */
export function likenessOf({ agent, capability, ruleId }: QueueItem): string {
  return `${agent} ${capability} ${ruleId}`;
}

/** Like requests together, each group at the place of its first. */
export function groupAlike(items: readonly QueueItem[]): QueueItem[][] {
  const groups = new Map<string, QueueItem[]>();
  for (const item of items) groups.set(likenessOf(item), [...(groups.get(likenessOf(item)) ?? []), item]);
  return [...groups.values()];
}
