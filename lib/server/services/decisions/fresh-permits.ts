import type { Gate } from "../../gate";

// Most outcomes follow their decision within moments. Remembering what this instance has just let run spares such a
// report the reading and proving of that decision, which costs several times what writing the report does.
const MAX_PER_GENERATION = 4096;
/** Far shorter than the life of the claim that keeps a second report out. */
const MAX_AGE_MS = 60_000;

interface Generation {
  agentByDecision: Map<string, string>;
  startedAt: number;
}

const generations = new WeakMap<Gate, Generation[]>();

function isFresh({ startedAt }: Generation): boolean {
  return Date.now() - startedAt < MAX_AGE_MS;
}

/** For an `allow` or `warn` that this instance has just logged. */
export function rememberPermit(gate: Gate, decisionId: string, agent: string): void {
  let current = generations.get(gate)?.[0];
  if (!current || current.agentByDecision.size >= MAX_PER_GENERATION || !isFresh(current)) {
    const previous = current ? [current] : [];
    current = { agentByDecision: new Map(), startedAt: Date.now() };
    generations.set(gate, [current, ...previous]);
  }
  current.agentByDecision.set(decisionId, agent);
}

/** True at most once for each decision. False says nothing: ask the log. */
export function takePermit(gate: Gate, decisionId: string, agent: string): boolean {
  const known = generations.get(gate)?.find(({ agentByDecision }) => agentByDecision.get(decisionId) === agent);
  return known !== undefined && known.agentByDecision.delete(decisionId) && isFresh(known);
}
