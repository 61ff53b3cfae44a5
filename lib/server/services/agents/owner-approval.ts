import { z } from "zod";
import { isEligible } from "@/lib/approval/requirement";
import { canRuleApply } from "@/lib/approval/scope";
import { MAX_OWNER_APPROVAL_RULES, type OwnerApproval } from "@/lib/contracts/agents";
import type { Submitted } from "@/lib/contracts/changes";
import { identifier } from "@/lib/contracts/identifiers";
import { parseInput, Problem } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { type Actor, authorize, type UserActor } from "../actor";
import { publishPolicy } from "../policy/publish-policy";
import { readVersion } from "../policy/read-version";
import { readAgentSettings } from "./store-settings";

const allowInput = z.object({
  ruleIds: z.array(identifier).min(1).max(MAX_OWNER_APPROVAL_RULES),
  baseVersion: z.int32().positive(),
});

/** Of the live rules that ask the groups of `actor`, which let them approve `agent`. Undefined unless `actor` is its owner. */
export async function readOwnerApproval(
  { db, log }: Gate,
  actor: UserActor,
  { agent }: { agent: string },
): Promise<OwnerApproval | undefined> {
  authorize(actor, "account.manage");
  const settings = await readAgentSettings(db, agent);
  if (settings?.owner !== actor.email) return undefined;
  const { document, version } = (await log.configuration()).policy;
  const rules = document.rules.filter(
    ({ approval, disabled, match }) =>
      approval && !disabled && isEligible(approval, actor.groups) && canRuleApply(match, settings),
  );
  const { allowing = [], refusing = [] } = Object.groupBy(rules, ({ approval }) =>
    approval!.allow_requester ? "allowing" : "refusing",
  );
  return {
    policyVersion: version,
    allowingRuleIds: allowing.map(({ id }) => id),
    refusingRuleIds: refusing.map(({ id }) => id),
  };
}

/** Publishes the policy of `baseVersion` with `approval.allow_requester: true` on `ruleIds`. */
export async function allowOwnerApproval(
  gate: Gate,
  actor: Actor,
  input: z.input<typeof allowInput>,
): Promise<Submitted> {
  authorize(actor, "policy.write");
  const { ruleIds, baseVersion } = parseInput(allowInput, input);
  const { source } = await readVersion(gate, actor, { version: baseVersion });
  const text = await gate.policyThread.run("allowRequester", source, ruleIds);
  if (text === undefined) {
    throw new Problem("conflict", `Policy version ${baseVersion} could not be edited here. Use the policy editor.`);
  }
  return publishPolicy(gate, actor, {
    file: { name: `version ${baseVersion}`, text },
    note: "Let owners approve their own agents' requests.",
    // The edit changes no rule's match or effect, so any finding is one that the live policy already has.
    acceptFindings: true,
    baseVersion,
  });
}
