import { advance, type Approval, approvalOpenedBy, refusalOf } from "@/lib/approval/machine";
import type { Remark, Review } from "@/lib/contracts/approvals";
import type { Intention } from "@/lib/contracts/decisions";
import { Problem } from "@/lib/contracts/problem";
import { bareName } from "@/lib/evidence/actor";
import type { EntryOf } from "@/lib/evidence/entries";
import { requestOf } from "../../ids";
import { readAttachments } from "../../log/attachments";
import { readStories, type Story } from "../../log/story";
import { integrityFailure, type LogView } from "../../log/view";
import { actorName, type AgentActor } from "../actor";
import { differingColumn, queueRow } from "./queue-row";

/** An approval as the signed log tells it. */
export interface ReplayedApproval {
  readonly approval: Approval;
  readonly story: Story;
}

export interface LoadedApproval extends ReplayedApproval {
  /** Null once erased, which only happens to approvals that have ended. */
  readonly intention: { value: Intention; canonical: string; ruleReason: string } | null;
  readonly reviews: Review[];
  /** For reviewers only: the agent never sees these. */
  readonly remarks: Remark[];
}

/** Replays approvals from proved entries and requires their rows to agree. `owner` limits it to one agent's own. */
export async function replayApprovals(view: LogView, ids: string[], owner?: AgentActor): Promise<ReplayedApproval[]> {
  const missing = (): Problem => new Problem("not_found", "There is no such approval.");
  const requests = ids.map((id) => requestOf(id, "apr")).filter((request) => request !== undefined);
  if (requests.length < ids.length) throw missing();
  const rows = new Map((await view.db.approval.findMany({ where: { id: { in: ids } } })).map((row) => [row.id, row]));
  const stories = await readStories(view, requests);
  return ids.map((id, at) => {
    const story = stories.get(requests[at]!);
    const opened = story && approvalOpenedBy(story.decision.entry);
    if (rows.has(id) && !opened) throw integrityFailure("the log has no request for this approval.");
    if (!opened || (owner && opened.requester !== actorName(owner))) throw missing();

    const approval = story.steps.reduce((current, { entry, index }) => {
      if (refusalOf(current, entry))
        throw integrityFailure(`entry ${index} cannot follow the entries found before it.`);
      return advance(current, entry);
    }, opened);
    const column = differingColumn(rows.get(id), queueRow(approval, story.decision));
    if (column) throw integrityFailure(`the approval's ${column} in the database is not what the log says.`);
    return { approval, story };
  });
}

export function reviewOf(
  { actor, verdict, at, passkey }: EntryOf<"vote">,
  { reason, suggestion }: { reason?: string; suggestion?: string } = {},
): Review {
  const extras = { ...(suggestion && { suggestion }), ...(passkey && { signed: true as const }) };
  return { reviewer: bareName(actor), verdict, reason: reason ?? null, at, ...extras };
}

/** One replayed approval with the texts that are kept beside its entries. */
export async function loadApproval(view: LogView, id: string, owner?: AgentActor): Promise<LoadedApproval> {
  const { approval, story } = (await replayApprovals(view, [id], owner))[0]!;
  const [asked, ...notes] = await readAttachments(view, [story.decision, ...story.steps]);
  const reviews: Review[] = [];
  const remarks: Remark[] = [];
  story.steps.forEach(({ entry }, position) => {
    const fields = (notes[position]?.fields ?? {}) as Record<string, string>;
    const { text = null } = fields;
    const { type, at } = entry;
    const author = bareName(entry.actor);
    if (type === "vote") reviews.push(reviewOf(entry, fields));
    else if (type === "approval_commented") remarks.push({ kind: "comment", at, author, text });
    else if (type === "approval_escalated") remarks.push({ kind: "escalation", at, group: entry.group });
    else if (type === "approval_rerouted") remarks.push({ kind: "reroute", at, author, text, group: entry.group });
  });
  const intention = asked && {
    value: asked.fields.intention as unknown as Intention,
    canonical: asked.canonical,
    ruleReason: asked.fields.reason as string,
  };
  return { approval, story, intention: intention ?? null, reviews, remarks };
}

/** The intention of an approval that is about to move. */
export function requireIntention({ intention }: LoadedApproval): Intention {
  if (!intention) throw integrityFailure("the intention of an open approval has been removed.");
  return intention.value;
}
