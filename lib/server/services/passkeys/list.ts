import type { PasskeyHolder, PasskeyStatus } from "@/lib/contracts/passkeys";
import type { Gate } from "../../gate";
import { type Actor, authorize, type UserActor } from "../actor";
import { passkeyStatus, readPasskeys } from "./register";

export async function ownPasskeys(gate: Gate, actor: UserActor): Promise<PasskeyStatus> {
  authorize(actor, "account.manage");
  return passkeyStatus(gate, await gate.log.view(), actor.email);
}

export async function listPasskeyHolders({ log }: Gate, actor: Actor): Promise<PasskeyHolder[]> {
  authorize(actor, "people.manage");
  const register = await readPasskeys(await log.view());
  return register.holders.sort().map((email) => ({ email, count: register.of(email).length }));
}
