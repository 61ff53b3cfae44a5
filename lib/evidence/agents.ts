import { compileScope, type ScopeMatcher } from "@/lib/approval/scope";
import { bareName } from "./actor";
import type { EntryOf } from "./entries";

/** The owner and scope of each agent, as the entries so far have set them. */
export class AgentRegistry {
  readonly #settings = new Map<string, { owner: string | undefined; isInScope: ScopeMatcher }>();

  apply({ agent, owner, scopes = [] }: EntryOf<"agent_added" | "agent_changed">): void {
    this.#settings.set(agent, { owner, isInScope: compileScope(scopes) });
  }

  /** Returns an error message if the decision contradicts its agent's owner or scope. */
  validateDecision({ actor, owner, capability, record }: EntryOf<"decision">): string | undefined {
    const agent = bareName(actor);
    const expectedOwner = this.#settings.get(agent)?.owner;
    if (owner !== expectedOwner) {
      return `The decision's owner is ${owner ?? "absent"}; expected ${expectedOwner ?? "none"}.`;
    }
    if (record.decision !== "block" && !this.isInScope(agent, capability)) {
      return `${capability} was outside the agent's scope, so the decision had to be block.`;
    }
    return undefined;
  }

  isInScope(agent: string, capability: string): boolean {
    return this.#settings.get(agent)?.isInScope(capability) ?? true;
  }
}
