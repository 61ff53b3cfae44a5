import type { PastRequest } from "@/lib/contracts/drafts";
import { logFilterSchema } from "@/lib/contracts/log-filter";
import { parseInput } from "@/lib/contracts/problem";
import { bareName } from "@/lib/evidence/actor";
import type { Subject } from "@/lib/policy/policy";
import type { Gate } from "../../gate";
import { readAttachments } from "../../log/attachments";
import { searchLog } from "../../log/search";
import { type Actor, authorize, isAllowed } from "../actor";
import { proveTyped } from "../changes/standing";

const LIMIT = 25;
/** A request can be 4 MiB, which is too much to list. */
const MAX_LISTED_LENGTH = 100_000;

/** The latest decisions, to try a draft on. Arguments and context go only to those who may read intentions. */
export async function listPastRequests(
  gate: Gate,
  actor: Actor,
  input: { capability?: string },
): Promise<PastRequest[]> {
  authorize(actor, "log.read");
  const filter = parseInput(logFilterSchema, { types: ["decision"], capability: input.capability });
  const view = await gate.log.view();
  const indexes = await searchLog(view.db, filter, { before: view.head.size, order: "newest", limit: LIMIT });
  const entries = await proveTyped(view, ["decision"], indexes);
  const attachments = isAllowed(actor, "intentions.read") ? await readAttachments(view, entries) : [];
  return entries.map(({ index, entry }, at) => {
    const attachment = attachments[at];
    const isWhole = !!attachment && attachment.canonical.length <= MAX_LISTED_LENGTH;
    const { args = {}, context } = isWhole ? (attachment.fields.intention as Subject) : {};
    const subject = {
      agent: bareName(entry.actor),
      capability: entry.capability,
      args,
      ...(context && { context }),
    };
    return { index, at: entry.at, outcome: entry.record.decision, subject, isWhole };
  });
}
