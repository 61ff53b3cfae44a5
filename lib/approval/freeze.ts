/** The scope of a freeze that covers every agent. No agent can have this name. */
export const ALL_AGENTS = "*";

/** Whether a freeze of one of `scopes` covers the agent. */
export function isFrozen(scopes: ReadonlySet<string>, agent: string): boolean {
  return scopes.size > 0 && (scopes.has(ALL_AGENTS) || scopes.has(agent));
}
