import type { Rule } from "@/lib/policy/policy";
import type { Requirement } from "./requirement";
import { canRuleApply } from "./scope";
import { shortfall } from "./shortfall";

export interface Staffing {
  /** The groups of each active reviewer. */
  reviewers: string[][];
  /** The agents that can ask. `reviewerIndex` is the owner's index in `reviewers`, or -1. */
  requesters: {
    name: string;
    scopes: string[];
    owner: { email: string; groups: string[]; reviewerIndex: number } | null;
  }[];
}

type Requester = Staffing["requesters"][number];

function findOwnerShortage(
  requirement: Requirement,
  reviewers: Staffing["reviewers"],
  { groups, reviewerIndex }: NonNullable<Requester["owner"]>,
): string | undefined {
  const others = reviewers.filter((_, index) => index !== reviewerIndex);
  return shortfall(requirement, requirement.allow_requester ? [...others, groups] : others);
}

/** Returns a function that says why nobody could approve some request that a rule holds, if that is so. */
export function createShortageCheck({
  reviewers,
  requesters,
}: Staffing): (rule: Pick<Rule, "approval" | "match">) => string | undefined {
  function analyze(requirement: Requirement): { general?: string; byAgent: Map<Requester, string | undefined> } {
    const general = shortfall(requirement, reviewers);
    const byAgent = new Map<Requester, string | undefined>();
    for (const agent of requesters) {
      const message = agent.owner ? findOwnerShortage(requirement, reviewers, agent.owner) : general;
      if (general && !message) byAgent.set(agent, undefined);
      if (!general && message) {
        byAgent.set(
          agent,
          `${agent.owner!.email} owns ${agent.name}, and cannot approve its requests without allow_requester. ${message}`,
        );
      }
    }
    return { general, byAgent };
  }

  // Long policies repeat a few requirements. `byAgent` holds only the agents whose owner changes the result.
  const analyses = new Map<string, ReturnType<typeof analyze>>();
  return ({ approval, match }) => {
    if (!approval) return undefined;
    const key = JSON.stringify(approval);
    if (!analyses.has(key)) analyses.set(key, analyze(approval));
    const { general, byAgent } = analyses.get(key)!;
    if (byAgent.size === 0) return general;
    if (!general) return [...byAgent].find(([agent]) => canRuleApply(match, agent))?.[1];
    const matched = requesters.filter((agent) => canRuleApply(match, agent));
    return matched.length > 0 && matched.every((agent) => byAgent.has(agent)) ? undefined : general;
  };
}
