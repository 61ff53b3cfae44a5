// The log names an actor `agent:NAME`, `user:EMAIL`, `operator` or `system`.

/** The agent's name or the person's email. Undefined for an actor of another kind. */
export function actorNamed(actor: string, kind: "agent" | "user"): string | undefined {
  return actor.startsWith(`${kind}:`) ? actor.slice(kind.length + 1) : undefined;
}

/** An actor of any kind, without the kind. */
export function bareName(actor: string): string {
  return actor.slice(actor.indexOf(":") + 1);
}
