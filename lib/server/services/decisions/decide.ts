import { isFrozen } from "@/lib/approval/freeze";
import type { ApprovalBody } from "@/lib/contracts/approvals";
import type { DecisionBody } from "@/lib/contracts/decisions";
import { Problem } from "@/lib/contracts/problem";
import { type DecisionRecord, letsRun } from "@/lib/evidence/record";
import { judge, type Verdict } from "@/lib/policy/judge";
import { nowText } from "../../clock";
import type { Gate } from "../../gate";
import { findClaim } from "../../log/claims";
import type { Configuration, UsableKey } from "../../log/configuration";
import type { Appended } from "../../log/queue";
import type { LogTransaction } from "../../log/transaction";
import type { AgentActor } from "../actor";
import { requireKeyInForce } from "../agents/authenticate";
import { openApproval } from "../approvals/open";
import { authorizedByVerdict } from "./authorized";
import { changedDefinition } from "./changed-definition";
import { type DecisionDraft, draftDecision, writeRecord, type WrittenRecord } from "./draft-decision";
import { rememberPermit } from "./fresh-permits";
import { signGrant } from "./grant";
import { type Reevaluation, resolveKeyedRetry } from "./keyed-retry";
import { isFull, isKnownToBeFull, overLimit } from "./pending-limit";
import { type DecideOptions, type Proposal, propose } from "./proposal";
import { checkScope } from "./scope";

const MAX_ATTEMPTS = 20;

const FROZEN: Verdict = {
  decision: "block",
  ruleIndex: null,
  rule: null,
  reasonCodes: ["frozen"],
  reason: "A person has stopped this agent. Nothing runs until an admin resumes it.",
};

/** A decision that is in the log. */
interface Logged {
  status: "written";
  index: number;
  record: DecisionRecord;
  written: WrittenRecord;
  reason: string;
  approval?: ApprovalBody | undefined;
}
type Attempt = Logged | Exclude<Appended, { status: "written" }>;

/** Gives an answer the form that its caller needs. */
type Present<Answer> = (body: DecisionBody, recordText: string) => Answer;

export function decide(gate: Gate, agent: AgentActor, input: unknown, options?: DecideOptions): Promise<DecisionBody> {
  return decideAs((body) => body, gate, agent, input, options);
}

/** The one way to a decision: validate, evaluate, log, and only then answer. */
export async function decideAs<Answer>(
  present: Present<Answer>,
  gate: Gate,
  agent: AgentActor,
  input: unknown,
  options: DecideOptions = {},
): Promise<Answer> {
  const original = propose(agent, input, options);
  let proposal = original;
  let reevaluation: Reevaluation | undefined;
  for (let attempts = 0; attempts < MAX_ATTEMPTS; attempts++) {
    const configuration = reevaluation?.configuration ?? (await gate.log.knownConfiguration());
    const key = requireKeyInForce(configuration, agent);
    const verdict = reevaluation?.verdict ?? evaluate(gate, configuration, proposal);
    let attempt: Attempt;
    if (verdict.decision === "require_approval") {
      const requester = options.isConsoleRun ? { owner: key.owner } : key;
      attempt = await gate.log.transact((transaction) =>
        logRequest(gate, transaction, configuration, requester, proposal, verdict),
      );
    } else {
      const draft = draftDecision(proposal, verdict, configuration.policy, nowText(), key);
      const appending = gate.log.append(draft, configuration.epoch);
      if (letsRun(draft.entry.record)) proposal.onPermit?.(draft.entry.record, verdict.reason, configuration.epoch);
      const appended = await appending;
      attempt = appended.status === "written" ? logged(appended.index, draft, verdict) : appended;
    }
    if (attempt.status === "stale") {
      // Under the new configuration, the earlier decision for the idempotency key may apply again.
      [proposal, reevaluation] = [original, undefined];
      continue;
    }
    if (attempt.status === "written") {
      if (letsRun(attempt.record)) rememberPermit(gate, attempt.record.decision_id, agent.name);
      return answer(gate, proposal, attempt, present);
    }
    const { index } = attempt;
    const retry = await resolveKeyedRetry(gate, agent, proposal, index, evaluate.bind(null, gate));
    if ("record" in retry) return answer(gate, proposal, { ...retry, written: writeRecord(retry.record) }, present);
    reevaluation = retry;
    proposal = { ...proposal, claim: { id: proposal.claim!.id, after: index } };
  }
  throw new Problem("overloaded", "The configuration keeps changing faster than decisions can be logged.");
}

function evaluate(gate: Gate, configuration: Configuration, { intention, request }: Proposal): Verdict {
  const { frozen, catalog, policy } = configuration;
  const { agent, capability, args, context } = intention;
  if (isFrozen(frozen, agent)) return FROZEN;
  const verdict =
    checkScope(configuration, agent, capability) ??
    changedDefinition(catalog, request) ??
    judge(catalog, policy.compiled, { agent, capability, args, context });
  return verdict.decision === "require_approval" && isKnownToBeFull(gate, agent) ? overLimit(verdict) : verdict;
}

function logged(index: number, draft: DecisionDraft, { reason }: Verdict, approval?: ApprovalBody): Logged {
  return { status: "written", index, record: draft.entry.record, written: draft.written, reason, approval };
}

/** Opening an approval counts the agent's others and starts a deadline on the database's clock, so it takes the lock. */
async function logRequest(
  gate: Gate,
  transaction: LogTransaction,
  { epoch, policy }: Configuration,
  requester: Partial<UsableKey>,
  proposal: Proposal,
  ruleVerdict: Verdict,
): Promise<Attempt> {
  if (transaction.head.epoch !== epoch) return { status: "stale" };
  const claimant = proposal.claim && (await findClaim(transaction.db, proposal.claim));
  if (claimant !== undefined) return { status: "taken", index: claimant };
  const verdict = (await isFull(gate, transaction, proposal.intention.agent)) ? overLimit(ruleVerdict) : ruleVerdict;
  const draft = draftDecision(proposal, verdict, policy, transaction.now, requester);
  const index = transaction.appendDraft(draft);
  const approval = await openApproval(gate, transaction, index, draft.entry, proposal.canonicalIntention);
  if (approval) await proposal.onApproval?.(transaction, approval, verdict.reason);
  return logged(index, draft, verdict, approval);
}

function answer<Answer>(
  gate: Gate,
  { request, intention }: Proposal,
  { record, written, reason, index, approval }: Omit<Logged, "status">,
  present: Present<Answer>,
): Answer | Promise<Answer> {
  const body = { decision: record.decision, reason, record, record_digest: written.digest, log_index: index, approval };
  const authorized = request.grant && authorizedByVerdict(record, intention);
  if (!authorized) return present(body, written.text);
  const signing = signGrant(gate, authorized, Date.parse(record.evaluated_at));
  return signing.then((grant) => present({ ...body, grant }, written.text));
}
