import { isAllowedOwner } from "@/lib/approval/eligibility";
import { about, type Refusal, refusalOf } from "@/lib/approval/machine";
import type { ApprovalState } from "@/lib/contracts/approvals";
import { type Ballot, ballotSchema } from "@/lib/contracts/ballots";
import { parseInput, Problem } from "@/lib/contracts/problem";
import { ENTRY_VERSION, type EntryOf } from "@/lib/evidence/entries";
import { faultInNewCeremony } from "@/lib/evidence/webauthn";
import type { Gate } from "../../gate";
import type { LogView } from "../../log/view";
import { actorName } from "../actor";
import { readPasskeys } from "../passkeys/register";
import { approvalBody } from "./body";
import { type LoadedApproval, reviewOf } from "./load";
import { takeStep, withApproval } from "./move";
import { loadRequesterCheck } from "./requester";
import { type Person, standingOf } from "./reviewer";

/** The vote that this person would cast now, and why it would be refused, its signature aside. The account is read afresh. */
export async function considerVote(
  view: LogView,
  loaded: LoadedApproval,
  person: Person,
  { verdict, intentionHash, passkey }: Pick<Ballot, "verdict" | "intentionHash" | "passkey">,
): Promise<{ step: EntryOf<"vote">; refusal: Refusal | undefined }> {
  const {
    groups,
    refusal: unfit,
    ...voter
  } = await standingOf(view, person, isAllowedOwner(loaded.approval, person.email));
  const step: EntryOf<"vote"> = {
    v: ENTRY_VERSION,
    type: "vote",
    at: view.now,
    actor: actorName(person),
    ...about(loaded.approval),
    intention_hash: intentionHash,
    verdict,
    groups,
    ...(passkey && { passkey }),
  };
  const refusal = unfit ?? refusalOf(loaded.approval, step);
  // A missing signature is the one refusal that the person can mend, so any other comes first.
  if (refusal && refusal.code !== "step_up_required") return { step, refusal };
  if (verdict === "reject") return { step, refusal };
  const checkRequester = await loadRequesterCheck(view, loaded);
  return { step, refusal: (await checkRequester(voter)) ?? refusal };
}

async function refusalOfPasskey(
  { publicUrl }: Gate,
  view: LogView,
  voter: Person,
  step: EntryOf<"vote">,
): Promise<Refusal | undefined> {
  if (!step.passkey) return undefined;
  const message =
    (await readPasskeys(view, voter.email)).faultInVote(step) ?? faultInNewCeremony(step.passkey, publicUrl);
  return message ? { code: "passkey_refused", message } : undefined;
}

/** Checks the person's role itself, under the lock, so that every refusal is logged too. */
export async function vote(gate: Gate, person: Person, input: Ballot): Promise<{ state: ApprovalState }> {
  const ballot = parseInput(ballotSchema, input);
  const { id, verdict, intentionHash, reason, suggestion } = ballot;
  return withApproval(gate, undefined, id, async (transaction, loaded) => {
    const { step, refusal: unfit } = await considerVote(transaction, loaded, person, ballot);
    const refusal = unfit ?? (await refusalOfPasskey(gate, transaction, person, step));
    if (refusal) {
      const refused = { ...about(loaded.approval), intention_hash: intentionHash, verdict, code: refusal.code };
      transaction.append({ type: "vote_refused", actor: step.actor, ...refused });
      return new Problem(refusal.code, refusal.message);
    }
    const freeText = reason ? { reason, ...(suggestion && { suggestion }) } : undefined;
    const { approval } = await takeStep(transaction, loaded.approval, step, freeText);
    if (approval.state !== "pending") {
      const reviews = [...loaded.reviews, reviewOf(step, freeText)];
      const decided = approvalBody(gate, { ...loaded, approval, reviews }, transaction.now);
      transaction.afterCommit.push(() => gate.events.handOver(decided));
    }
    return { state: approval.state };
  });
}
