import { Problem } from "@/lib/contracts/problem";
import { hasPermission, type Permission, type Principal, rolesWith } from "@/lib/contracts/roles";

export interface UserActor extends Principal {
  readonly kind: "user";
  readonly email: string;
  readonly groups: readonly string[];
}

export interface AgentActor {
  readonly kind: "agent";
  readonly name: string;
  readonly keyHash: string;
}

/** Whoever runs a command with the key file at hand. */
export const OPERATOR = { kind: "operator" } as const;

export type Actor = UserActor | AgentActor | typeof OPERATOR;

/** How the log names an actor. */
export function actorName(actor: Actor | Pick<UserActor, "kind" | "email">): string {
  if (actor.kind === "operator") return "operator";
  return actor.kind === "user" ? `user:${actor.email}` : `agent:${actor.name}`;
}

export function isAllowed(actor: Actor, permission: Permission): boolean {
  return actor.kind === "operator" || (actor.kind === "user" && hasPermission(actor, permission));
}

export function authorize(actor: Actor, permission: Permission): void {
  if (!isAllowed(actor, permission)) {
    throw new Problem("forbidden", `This needs the role ${rolesWith(permission).join(" or ")}.`);
  }
}
