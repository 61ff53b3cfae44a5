import { DEFAULT_REQUIREMENT, type Requirement } from "@/lib/approval/requirement";
import { identifier, shortName } from "@/lib/contracts/identifiers";
import { OUTCOMES, type Outcome } from "@/lib/contracts/outcome";
import { MAX_APPROVAL_SECONDS, MAX_PROSE_LENGTH, MAX_QUORUM } from "../limits";
import { pattern } from "../operators/patterns";
import type { Match, Rule } from "../policy";
import { quoted } from "../text";
import { fields, listOf } from "./collections";
import { conditionsShape } from "./condition-shape";
import { described, flag, oneOf, prose, refine, textLike, wholeNumber, type Shape } from "./shapes";

/** A rule before ids are derived. */
export type DraftRule = Omit<Rule, "id"> & { id?: string };

export const effectShape: Shape<Outcome> = refine(oneOf([...OUTCOMES, "approve", "deny"]), (word) =>
  word === "approve" ? "require_approval" : word === "deny" ? "block" : word,
);

const nameGlob = refine(pattern, (glob, refuse) =>
  /[^\w.:/@+=*?![\]-]/.test(glob)
    ? refuse(`holds a character that no name can have: ${quoted(glob)}. The wildcards are * ? [seq] and [!seq]`)
    : glob,
);

const match: Shape<Match> = refine(
  fields(
    { capability: described("A glob over full capability names: * ? [seq] [!seq].", nameGlob) },
    {
      agent: described("A glob over agent names.", nameGlob),
      args: described("Tests by argument path. All must hold.", conditionsShape("args")),
      context: described("Tests on the request's context. All must hold.", conditionsShape("context")),
    },
  ),
  ({ capability, agent = "*", args = {}, context = {} }) => ({
    capability,
    ...(agent !== "*" && { agent }),
    ...(Object.keys(args).length > 0 && { args }),
    ...(Object.keys(context).length > 0 && { context }),
  }),
);

const seconds = wholeNumber(MAX_APPROVAL_SECONDS, "seconds");

const approval: Shape<Requirement> = refine(
  fields(
    {},
    {
      ttl: described("Seconds to decide. Default 300.", seconds),
      use_within: described("Seconds to consume after approval. Default 300.", seconds),
      quorum: described("How many distinct people must approve. Default 1.", wholeNumber(MAX_QUORUM, "people")),
      groups: described("Who may approve. Default: any reviewer.", listOf(textLike(shortName), { most: MAX_QUORUM })),
      each_group: described("Wants one person from each group.", flag),
      step_up: described("Each approval must be signed with a passkey.", flag),
      allow_requester: described(
        "The agent's owner may be one of the approvers, even without the reviewer role.",
        flag,
      ),
      escalate: described(
        "Asks another group if the request is still pending. One that `groups` leaves out must then approve as well.",
        fields({ after: described("Seconds from the request.", seconds), to: textLike(shortName) }, {}),
      ),
    },
  ),
  ({ step_up, allow_requester, groups = [], ...rest }, refuse) => {
    if (rest.each_group && groups.length === 0) return refuse('sets "each_group" but lists no groups');
    const demands = {
      ...DEFAULT_REQUIREMENT,
      ...rest,
      groups: [...new Set(groups)].sort(),
      ...(step_up && { step_up }),
      ...(allow_requester && { allow_requester }),
    };
    return demands.escalate && demands.escalate.after >= demands.ttl
      ? refuse(`escalates after ${demands.escalate.after} seconds, but its "ttl" ends the request after ${demands.ttl}`)
      : demands;
  },
);

export const ruleShape: Shape<DraftRule> = refine(
  fields(
    { match, effect: effectShape },
    {
      id: described("Unique. Derived from the match and the effect when left out.", textLike(identifier)),
      reason: described("Shown to the agent and to reviewers.", prose(MAX_PROSE_LENGTH)),
      reason_code: described("Enters the decision record. Default rule_matched.", textLike(identifier)),
      approval: described("Only with require_approval.", approval),
      disabled: described("Keeps the rule in the list without applying it.", flag),
    },
  ),
  ({ reason, approval: demands, disabled, ...rest }, refuse) => {
    const needsApproval = rest.effect === "require_approval";
    if (demands && !needsApproval)
      return refuse(`has "approval", which only applies to require_approval, not ${rest.effect}`);
    return {
      ...rest,
      ...(reason && { reason }),
      ...(needsApproval && { approval: demands ?? { ...DEFAULT_REQUIREMENT, groups: [] } }),
      ...(disabled && { disabled }),
    };
  },
);
