import { isAllowedOwner } from "@/lib/approval/eligibility";
import { about, INTENTION_MISMATCH, type Refusal, refusalOf, secondsAfter } from "@/lib/approval/machine";
import { meetsDemands } from "@/lib/approval/routing";
import { type ConsumeBody, consumeRequestSchema } from "@/lib/contracts/decisions";
import { parseInput, Problem } from "@/lib/contracts/problem";
import { bareName } from "@/lib/evidence/actor";
import { ENTRY_VERSION, type EntryOf } from "@/lib/evidence/entries";
import { digestOfJson } from "@/lib/json/canonical";
import { judge } from "@/lib/policy/judge";
import type { Gate } from "../../gate";
import type { LogTransaction } from "../../log/transaction";
import { integrityFailure } from "../../log/view";
import { actorName, type AgentActor } from "../actor";
import { tryKeepCheckpoint } from "../checkpoints/kept-checkpoint";
import { type Authorized, authorizedByConsumption } from "../decisions/authorized";
import { signGrant } from "../decisions/grant";
import { checkScope } from "../decisions/scope";
import { readPasskeys } from "../passkeys/register";
import { type LoadedApproval, requireIntention } from "./load";
import { takeStep, withApproval } from "./move";
import { standingSince } from "./reviewer";

const HELD_BY_RUN: Refusal = {
  code: "held_by_run",
  message: "This approval belongs to a run of the gated loop, and is used by resuming that run.",
};

/**
 * Uses the approval up, before the action runs. `input` is what the caller is about to run. A run's approval is used
 * only with `resumeRun`, which commits together with the consumption.
 */
export async function consumeApproval(
  gate: Gate,
  agent: AgentActor,
  id: string,
  input: unknown,
  resumeRun?: (transaction: LogTransaction) => Promise<void>,
): Promise<Authorized> {
  const { capability, args = {} } = parseInput(consumeRequestSchema, input);
  const authorized = await withApproval(gate, agent, id, async (transaction, loaded) => {
    const { policy } = await transaction.configuration();
    const step: EntryOf<"approval_consumed"> = {
      v: ENTRY_VERSION,
      type: "approval_consumed",
      at: transaction.now,
      actor: actorName(agent),
      ...about(loaded.approval),
      policy_version: policy.version,
      policy_digest: policy.digest,
    };
    const isReviewed = (): boolean =>
      digestOfJson({ ...requireIntention(loaded), capability, args }) === step.intention_hash;
    const refusal =
      refusalOf(loaded.approval, step) ??
      (!resumeRun && (await transaction.db.run.count({ where: { approvalId: id } })) > 0 ? HELD_BY_RUN : undefined) ??
      (isReviewed() ? await refusalUnderCurrentRules(transaction, loaded) : INTENTION_MISMATCH);
    if (refusal) {
      transaction.append({
        type: "consumption_refused",
        actor: step.actor,
        ...about(loaded.approval),
        code: refusal.code,
      });
      return new Problem(refusal.code, refusal.message);
    }
    await requireUneditedPolicies(transaction, [
      Number(loaded.story.decision.entry.record.policy_version),
      policy.version,
    ]);
    const { approval, index } = await takeStep(transaction, loaded.approval, step);
    const { count } = await transaction.db.consumption.createMany({
      data: { approvalId: id, logIndex: index },
      skipDuplicates: true,
    });
    if (count === 0) throw integrityFailure("this approval was consumed before, and the trace of it has been hidden.");
    await resumeRun?.(transaction);
    return authorizedByConsumption(approval, requireIntention(loaded));
  });
  // Before the action runs, so that a rollback to before this consumption is noticed even after a crash.
  await tryKeepCheckpoint(gate);
  return authorized;
}

export async function consumeForGrant(gate: Gate, agent: AgentActor, id: string, input: unknown): Promise<ConsumeBody> {
  return { state: "consumed", grant: await signGrant(gate, await consumeApproval(gate, agent, id, input)) };
}

/** Votes count only while the rules in force would accept them and their givers have stayed reviewers, with the passkey that signed. */
async function refusalUnderCurrentRules(
  transaction: LogTransaction,
  loaded: LoadedApproval,
): Promise<Refusal | undefined> {
  const changed = (message: string): Refusal => ({ code: "policy_changed", message });
  const configuration = await transaction.configuration();
  const { catalog, policy } = configuration;
  const { agent, capability, args, context } = requireIntention(loaded);
  const outOfScope = checkScope(configuration, agent, capability);
  if (outOfScope) return changed(`This action is now blocked with out_of_scope. ${outOfScope.reason}`);
  const verdict = judge(catalog, policy.compiled, { agent, capability, args, context });
  if (verdict.decision === "block") return changed(`The policy now blocks this action. ${verdict.reason}`);
  const requirement = verdict.rule?.approval;
  if (!requirement) return undefined;

  if (transaction.now >= secondsAfter(loaded.approval.since, requirement.use_within)) {
    return changed("The policy now allows less time to use an approval.");
  }
  const approvers: (readonly string[])[] = [];
  for (const { index, entry } of loaded.story.steps) {
    if (entry.type !== "vote") continue;
    const { actor, passkey, at } = entry;
    const email = bareName(actor);
    const isOwnerAllowed = isAllowedOwner({ ...loaded.approval, requirement }, email);
    if (email === loaded.approval.owner && !isOwnerAllowed) continue;
    const { groups, refusal } = await standingSince(transaction, { kind: "user", email }, index, isOwnerAllowed);
    const held = passkey ? (await readPasskeys(transaction, email)).of(email) : [];
    // A passkey's id and key are public, so enrolling them again after a reset must not revive what it signed.
    const isSigned = held.some((own) => own.credential_id === passkey?.credential_id && own.at <= at);
    if (!refusal && (isSigned || !(requirement.step_up || passkey))) approvers.push(groups);
  }
  if (meetsDemands({ ...loaded.approval, requirement }, approvers)) return undefined;
  return changed(
    "The approvals given no longer suffice: the policy wants more, or an approver's access or passkey has changed.",
  );
}

/** The rules in memory were checked when loaded. This notices an edit made since, to the copy that people read. */
async function requireUneditedPolicies({ db }: LogTransaction, versions: number[]): Promise<void> {
  const [edited] = await db.$queryRaw<{ version: number }[]>`
    SELECT version FROM policy_versions WHERE version = ANY (${versions}::int[])
      AND digest <> 'sha256:' || encode(sha256(convert_to(document, 'UTF8')), 'hex')`;
  if (edited) throw integrityFailure(`policy version ${edited.version} was edited in the database.`);
}
