import { z } from "zod";
import { CHANGE_VERDICTS, type ChangeSummary } from "@/lib/contracts/changes";
import { digest, identifier } from "@/lib/contracts/identifiers";
import { parseInput, Problem } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { readAttachments } from "../../log/attachments";
import type { LogTransaction } from "../../log/transaction";
import { actorName, authorize, type UserActor } from "../actor";
import { storeAgentSettings } from "../agents/store-settings";
import { raisingAlarm } from "../alarms/raise";
import { storeNamespaces } from "../catalog/store-namespaces";
import { storeExecutor } from "../loop-settings/executors";
import { deleteVaultPattern } from "../loop-settings/patterns";
import { storeAccess } from "../people/store-access";
import { storeVersion } from "../policy/store-version";
import { type LoadedChange, loadChange } from "./load";
import { refuseBorrowedPassword, refuseUnlessAdmin } from "./participant";
import { readPayload } from "./payload";
import { decryptSecretText } from "./secret-text";
import { codeHolder, signInCode } from "./sign-in-code";
import { noteInput } from "./submit";

const closeInput = z
  .object({ id: identifier, digest, verdict: z.enum(CHANGE_VERDICTS), reason: noteInput })
  .refine(({ verdict, reason }) => verdict !== "rejected" || reason !== "", "Give a reason for rejecting it.");
type Closing = z.output<typeof closeInput>;

function refusal(change: ChangeSummary, email: string, { verdict, digest }: Closing): Problem | undefined {
  if (change.closing) return new Problem("conflict", `This change was already ${change.state}.`);
  if (verdict === "withdrawn") {
    return change.proposer === email ? undefined : new Problem("forbidden", "Only its proposer can withdraw a change.");
  }
  if (change.proposer === email) {
    return new Problem("requester_cannot_approve", "You proposed this change, so another admin must decide it.");
  }
  if (verdict === "rejected") return undefined;
  if (change.staleBecause) return new Problem("change_stale", `${change.staleBecause} It must be proposed again.`);
  if (digest !== change.digest) return new Problem("change_mismatch", "What you were shown is not what was proposed.");
  return undefined;
}

async function apply(
  transaction: LogTransaction,
  { proposal, summary }: LoadedChange,
  approver: string,
): Promise<void> {
  const payload = await readPayload(transaction, proposal.entry);
  const authority = { actor: proposal.entry.actor, change_id: summary.id, approved_by: approver };
  if (payload.kind === "policy") {
    const [attachment] = await readAttachments(transaction, [proposal]);
    await storeVersion(transaction, authority, payload, String(attachment?.fields.note ?? ""));
  } else if (payload.kind === "catalog") {
    await storeNamespaces(transaction, authority, payload.subject);
  } else if (payload.kind === "access") {
    const holder = await codeHolder(transaction, payload, { proposer: summary.proposer, approver });
    await storeAccess(transaction, authority, payload, holder && signInCode(transaction.keys, summary.id));
  } else if (payload.kind === "agent") {
    await storeAgentSettings(transaction, authority, payload.subject);
  } else if (payload.kind === "executor") {
    const { namespace, kind } = payload.subject;
    await storeExecutor(transaction, authority, {
      namespace,
      kind,
      url: decryptSecretText(transaction.keys, payload).text,
    });
  } else if (payload.kind === "pattern_removal") {
    await deleteVaultPattern(transaction, authority, payload.subject.name);
  } else {
    transaction.append({ type: "second_admin_set", ...authority, required: false });
  }
}

/** Approves, rejects or withdraws. An approval applies the change in the same commit; a refusal is logged too. */
export async function closeChange(gate: Gate, actor: UserActor, input: z.input<typeof closeInput>): Promise<void> {
  authorize(actor, "policy.write");
  const closing = parseInput(closeInput, input);
  const { id, verdict, reason } = closing;
  const step = { actor: actorName(actor), change_id: id, verdict };

  async function close(transaction: LogTransaction): Promise<Problem | undefined> {
    const change = await loadChange(transaction, id);
    const refused =
      (await refuseUnlessAdmin(transaction, actor)) ??
      refusal(change.summary, actor.email, closing) ??
      (verdict === "approved" ? await refuseBorrowedPassword(transaction, actor) : undefined);
    if (refused) {
      transaction.append({ type: "change_refused", ...step, code: refused.code });
      return refused;
    }
    const subject_digest = change.summary.digest;
    transaction.append({ type: "change_closed", ...step, subject_digest }, reason ? { reason } : undefined);
    if (verdict === "approved") await apply(transaction, change, actor.email);
    transaction.announce({ topic: "change" });
    return undefined;
  }
  await raisingAlarm(gate, id, () => (verdict === "approved" ? gate.log.reconfigure(close) : gate.log.transact(close)));
}
