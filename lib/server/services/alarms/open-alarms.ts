import type { Alarm } from "@/lib/contracts/alarms";
import { isTampering } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { readAttachments } from "../../log/attachments";
import { proveEntries } from "../../log/entries";
import { searchLog } from "../../log/search";
import type { LogView } from "../../log/view";
import { type Actor, actorName, authorize } from "../actor";

const MAX_SHOWN = 100;

/** The alarms that no admin has acknowledged, newest first. */
export async function readOpenAlarms(view: LogView): Promise<Alarm[]> {
  const page = { before: view.head.size, order: "newest" } as const;
  const acknowledgements = await searchLog(view.db, { types: ["alarm_acknowledged"] }, { ...page, limit: 1 });
  const [last] = acknowledgements.length > 0 ? await proveEntries(view, acknowledgements) : [];
  const after = last?.entry.type === "alarm_acknowledged" ? last.entry.through_index : -1;
  const indexes = await searchLog(view.db, { types: ["integrity_alarm"] }, { ...page, after, limit: MAX_SHOWN });
  if (indexes.length === 0) return [];
  const alarms = await proveEntries(view, indexes);
  const attachments = await readAttachments(view, alarms);
  return alarms.map(({ index, entry }, at) => ({
    index,
    at: entry.at,
    subject: "subject" in entry ? entry.subject : `entry:${index}`,
    message: String(attachments[at]?.fields.message ?? "Integrity check failed."),
  }));
}

/** For everyone who is signed in. */
export async function listAlarms({ log }: Gate): Promise<Alarm[]> {
  const standing = (message: string): Alarm => ({ index: null, at: null, subject: "log", message });
  try {
    const alarms = await readOpenAlarms(await log.view());
    return log.fault ? [standing(log.fault.message), ...alarms] : alarms;
  } catch (error) {
    if (isTampering(error)) return [standing(error.message)];
    throw error;
  }
}

/** `throughIndex` is the newest alarm that the admin saw, so that a later one stays open. */
export async function acknowledgeAlarms(
  { log }: Gate,
  actor: Actor,
  { throughIndex }: { throughIndex: number },
): Promise<void> {
  authorize(actor, "alarms.acknowledge");
  return log.transact(async (transaction) => {
    const seen = (await readOpenAlarms(transaction)).find(({ index }) => index! <= throughIndex);
    if (!seen) return;
    transaction.append({ type: "alarm_acknowledged", actor: actorName(actor), through_index: seen.index! });
    transaction.announce({ topic: "alarm" });
  });
}
