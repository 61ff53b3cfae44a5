import type { Verdict } from "@/lib/policy/policy";
import type { Configuration } from "../../log/configuration";

const OUT_OF_SCOPE: Verdict = {
  decision: "block",
  ruleIndex: null,
  rule: null,
  reasonCodes: ["out_of_scope"],
  reason: "This capability is outside the agent's scope. An admin can change the scope on the Agents page.",
};

export function isInScope({ scopeByAgent }: Configuration, agent: string, capability: string): boolean {
  return scopeByAgent.get(agent)?.(capability) ?? true;
}

/** Returns a block if `capability` matches none of the agent's scope globs. */
export function checkScope(configuration: Configuration, agent: string, capability: string): Verdict | undefined {
  return isInScope(configuration, agent, capability) ? undefined : OUT_OF_SCOPE;
}
