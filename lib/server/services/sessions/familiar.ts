// A browser or an address from which a person has signed in has a count of its own, which strangers cannot use up.
import { timingSafeEqual } from "node:crypto";
import { sha256 } from "#sha256";
import type { Gate } from "../../gate";
import { randomHex } from "../../ids";
import type { Account } from "../people/account";
import { networkOf } from "./throttle";

export const FAMILIAR_SECONDS = 90 * 86_400;

export interface Origin {
  clientAddress: string;
  /** What `browserMark` gave this browser at an earlier sign-in. */
  mark?: string;
}

/** It lapses with the password, so that someone who once knew it cannot store up counts to guess the next. */
export function browserMark({ keys }: Gate, passwordHash: string, id = randomHex(16)): string {
  return `${id}.${keys.seal("browser", `${id} ${passwordHash}`).toString("base64url")}`;
}

function addressKey({ keys }: Gate, email: string, clientAddress: string): string {
  return keys.seal("familiar address", `${networkOf(clientAddress)} ${email}`).toString("base64url");
}

/** What to count this attempt under, or undefined if the account has never been used from there. */
export async function familiarOrigin(
  gate: Gate,
  { email, passwordHash }: Pick<Account, "email" | "passwordHash">,
  { clientAddress, mark = "" }: Origin,
): Promise<string | undefined> {
  if (timingSafeEqual(sha256(mark), sha256(browserMark(gate, passwordHash, mark.split(".")[0])))) return mark;
  const key = addressKey(gate, email, clientAddress);
  return (await gate.db.familiarAddress.count({ where: { key, expiresAt: { gt: new Date() } } })) > 0 ? key : undefined;
}

export async function rememberAddress(gate: Gate, email: string, clientAddress: string): Promise<void> {
  await gate.db.familiarAddress.deleteMany({ where: { expiresAt: { lte: new Date() } } });
  await gate.db.$executeRaw`
    INSERT INTO familiar_addresses (key, expires_at)
    VALUES (${addressKey(gate, email, clientAddress)}, now() + make_interval(secs => ${FAMILIAR_SECONDS}::int))
    ON CONFLICT (key) DO UPDATE SET expires_at = excluded.expires_at`;
}
