import { isAllowedOwner } from "@/lib/approval/eligibility";
import { ALL_AGENTS, isFrozen } from "@/lib/approval/freeze";
import { advance, type Approval, approvalOpenedBy, isOpen, isStep, refusalOf, type Step } from "@/lib/approval/machine";
import { bareName } from "./actor";
import { AgentRegistry } from "./agents";
import { type PolicyCitation, policyCitedBy } from "./citations";
import type { Entry, EntryOf } from "./entries";
import { EvidenceError } from "./error";
import { parseVerifierKey } from "./note";
import { OutcomeCheck } from "./outcomes";
import { PasskeyRegister } from "./passkeys";
import { extendKeyChain, type KeyChain } from "./rotation";

/**
 * Checks that a whole log, read in order from its first entry, tells a story that the rules allow. It remembers only
 * what is in force (keys, policy, accounts, agents, freezes, revocations, open approvals), the ids of approvals that people
 * voted on, and the latest actions that have no outcome yet. The caller must settle what `outcomes` finds late.
 */
export class StoryChecker {
  private chain: KeyChain = [];
  /** Version 0 is never published, so its digest is the one that it is first cited with. */
  private policy: { version: string; digest?: string } = { version: "0" };
  /** The latest entry about each account's access, by actor. */
  private readonly accounts = new Map<string, EntryOf<"user_added" | "user_changed">>();
  private readonly agents = new AgentRegistry();
  private readonly open = new Map<string, Approval>();
  private readonly capabilityByApproval = new Map<string, string>();
  /** Votes and passkey signatures name an approval by its id, so opening one of these again would let them count twice. */
  private readonly votedOn = new Set<string>();
  private readonly passkeys = new PasskeyRegister();
  private readonly frozen = new Set<string>();
  private readonly revoked = new Set<string>();
  /** Open approvals that can only be cancelled or expire, each with the reason. */
  private readonly voided = new Map<string, string>();
  readonly outcomes: OutcomeCheck;

  /** `onClosed` sees each approval once, as it reaches its final state. */
  constructor(
    private readonly onClosed?: (approval: Approval) => void,
    outcomeWindow?: number,
  ) {
    this.outcomes = new OutcomeCheck(outcomeWindow);
  }

  get keys(): KeyChain {
    return this.chain;
  }

  /** Throws an `EvidenceError` if the entry cannot follow those before it. */
  check(entry: Entry): void {
    if ((entry.type === "log_created") !== (this.chain.length === 0)) {
      throw new EvidenceError("A log starts with its one log_created entry.");
    }
    const cited = policyCitedBy(entry);
    if (cited && entry.type === "policy_published") this.publish(cited);
    else if (cited) this.requireInForce(cited);

    if (entry.type === "decision") this.decide(entry);
    else if (isStep(entry)) this.step(entry);
    else if (entry.type === "agent_revoked") this.revoked.add(`agent:${entry.agent}`);
    else if (entry.type === "agent_added" || entry.type === "agent_changed") this.setAgent(entry);
    else if (entry.type === "user_added" || entry.type === "user_changed") this.setAccess(entry);
    else if (entry.type === "frozen") this.freeze(entry.agent ?? ALL_AGENTS);
    else if (entry.type === "unfrozen") this.frozen.delete(entry.agent ?? ALL_AGENTS);
    else if (entry.type === "passkey_enrolled") this.enrol(entry);
    else if (entry.type === "passkey_removed") this.passkeys.follow(entry);
    else if (entry.type === "log_created") this.chain = [parseVerifierKey(entry.verifier_key)];
    else if (entry.type === "signing_key_rotated") this.chain = extendKeyChain(this.chain, entry);
    this.outcomes.follow(entry);
  }

  private publish(policy: PolicyCitation): void {
    if (Number(policy.version) !== Number(this.policy.version) + 1) {
      throw new EvidenceError(`Policy version ${policy.version} is published after version ${this.policy.version}.`);
    }
    this.policy = policy;
  }

  private requireInForce({ version, digest }: PolicyCitation): void {
    if (version !== this.policy.version) {
      throw new EvidenceError(`It cites policy version ${version} while version ${this.policy.version} was in force.`);
    }
    if (digest !== (this.policy.digest ??= digest)) {
      throw new EvidenceError(`It cites policy version ${version} with a digest that is not that version's.`);
    }
  }

  private freeze(scope: string): void {
    this.frozen.add(scope);
    this.voidApprovals(
      ({ requester }) => scope === ALL_AGENTS || requester === `agent:${scope}`,
      "Its agent was frozen while it was open.",
    );
  }

  private setAgent(entry: EntryOf<"agent_added" | "agent_changed">): void {
    this.agents.apply(entry);
    this.voidApprovals(
      ({ requester, owner }) => requester === `agent:${entry.agent}` && owner !== (entry.owner ?? null),
      "Its agent's owner changed while it was open.",
    );
  }

  private voidApprovals(isAffected: (approval: Approval) => boolean, reason: string): void {
    for (const approval of this.open.values()) if (isAffected(approval)) this.voided.set(approval.id, reason);
  }

  private enrol(entry: EntryOf<"passkey_enrolled">): void {
    const fault = this.passkeys.faultInEnrolment(entry);
    if (fault) throw new EvidenceError(`This passkey of ${entry.email} could not be enrolled. ${fault}`);
    this.passkeys.follow(entry);
  }

  private decide(entry: EntryOf<"decision">): void {
    if (this.revoked.has(entry.actor)) throw new EvidenceError("The agent had been revoked, so it could not ask.");
    if (entry.record.decision !== "block" && isFrozen(this.frozen, bareName(entry.actor))) {
      throw new EvidenceError("The agent was frozen, so the decision had to be block.");
    }
    const contradiction = this.agents.validateDecision(entry);
    if (contradiction) throw new EvidenceError(contradiction);
    if (entry.owner && !this.findActiveAccount(`user:${entry.owner}`)) {
      throw new EvidenceError(`The agent's owner ${entry.owner} had no active account, so the agent could not ask.`);
    }
    const approval = approvalOpenedBy(entry);
    if ((entry.record.decision === "require_approval") !== (approval !== undefined)) {
      throw new EvidenceError("A decision opens an approval if, and only if, its outcome is require_approval.");
    }
    if (!approval) return;
    if (Date.parse(approval.deadline) - Date.parse(entry.at) > approval.requirement.ttl * 1000) {
      throw new EvidenceError(`Approval ${approval.id} is given longer to be decided than its requirement allows.`);
    }
    if (this.open.has(approval.id) || this.votedOn.has(approval.id))
      throw new EvidenceError(`Approval ${approval.id} is opened a second time.`);
    this.open.set(approval.id, approval);
    this.capabilityByApproval.set(approval.id, entry.capability);
  }

  private step(step: Step): void {
    const refuse = (reason: string): EvidenceError =>
      new EvidenceError(`This ${step.type} entry for approval ${step.approval_id} is not allowed. ${reason}`);
    const approval = this.open.get(step.approval_id);
    if (!approval) throw refuse("No decision opened that approval, or it had already been used or ended.");
    if (step.decision_id !== approval.decisionId) throw refuse("It names another decision.");
    const refusal = refusalOf(approval, step);
    if (refusal) throw refuse(`The server should have answered ${refusal.code}: "${refusal.message}"`);
    const fault = this.faultIn(step, approval);
    if (fault) throw refuse(fault);
    if (step.type === "vote") this.votedOn.add(approval.id);
    const next = advance(approval, step);
    if (isOpen(next.state)) {
      this.open.set(next.id, next);
    } else {
      this.open.delete(next.id);
      this.voided.delete(next.id);
      this.capabilityByApproval.delete(next.id);
      this.onClosed?.(next);
    }
  }

  /** What the state machine cannot know, because it sees one approval only. */
  private faultIn(step: Step, approval: Approval): string | undefined {
    const { id, requester } = approval;
    if (step.type === "approval_cancelled" || step.type === "approval_expired") return undefined;
    if (this.revoked.has(requester)) return "Its agent had been revoked.";
    if (this.voided.has(id)) return this.voided.get(id);
    if (step.type === "approval_escalated") return undefined;
    if (step.type === "approval_consumed") {
      const isInScope = this.agents.isInScope(bareName(requester), this.capabilityByApproval.get(id)!);
      return isInScope ? undefined : "Its capability was outside its agent's scope by then.";
    }
    const who = step.type === "vote" ? "The voter" : "Its author";
    const account = this.findActiveAccount(step.actor);
    const isOwnerVote = step.type === "vote" && isAllowedOwner(approval, bareName(step.actor));
    if (!account || !(isOwnerVote || account.roles.includes("reviewer"))) return `${who} was not an active reviewer.`;
    if ("groups" in step && !step.groups.every((group) => account.groups.includes(group))) {
      return `${who} was not in the groups stated.`;
    }
    return step.type === "vote" ? this.passkeys.faultInVote(step) : undefined;
  }

  private setAccess(entry: EntryOf<"user_added" | "user_changed">): void {
    this.accounts.set(`user:${entry.email}`, entry);
    if (entry.type === "user_changed" && entry.disabled) {
      this.voidApprovals(({ owner }) => owner === entry.email, "Its agent's owner was disabled while it was open.");
    }
  }

  private findActiveAccount(actor: string): EntryOf<"user_added" | "user_changed"> | undefined {
    const account = this.accounts.get(actor);
    return account?.type === "user_changed" && account.disabled ? undefined : account;
  }
}
