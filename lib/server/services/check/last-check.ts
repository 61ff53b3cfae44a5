import type { LoggedCheck } from "@/lib/contracts/check";
import type { Gate } from "../../gate";
import { readAttachments } from "../../log/attachments";
import { latestEntry } from "../../log/latest";
import { type Actor, authorize } from "../actor";

/** The result of the newest whole-log check, proved from the log. Null if there has been none. */
export async function lastCheck({ log }: Gate, actor: Actor): Promise<LoggedCheck | null> {
  authorize(actor, "log.read");
  const view = await log.view();
  const latest = await latestEntry(view, "log_checked");
  if (!latest) return null;
  const { index, entry } = latest;
  const [text] = await readAttachments(view, [latest]);
  const messages = text?.fields.messages as string[] | undefined;
  return {
    index,
    actor: entry.actor,
    at: entry.at,
    ok: entry.fault_count === 0,
    size: entry.size,
    faults: entry.faults.map((fault, at) => ({ ...fault, message: messages?.[at] ?? "The details have been erased." })),
    faultCount: entry.fault_count,
  };
}
