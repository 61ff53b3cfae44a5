import { timingSafeEqual } from "node:crypto";
import { sha256 } from "#sha256";
import { Problem } from "@/lib/contracts/problem";
import { ROLES } from "@/lib/contracts/roles";
import type { Gate } from "../../gate";
import type { LogView } from "../../log/view";
import { createAccount, prepareAccount } from "./add-user";

type Source = Pick<LogView, "db" | "keys">;

/** The same on every instance, and void from the moment that there is an admin. */
async function setupToken({ db, keys }: Source): Promise<string | undefined> {
  const hasAdmin = (await db.user.count({ where: { roles: { has: "admin" } } })) > 0;
  return hasAdmin ? undefined : keys.seal("setup", "first admin").toString("base64url");
}

export async function setupLink(gate: Gate): Promise<string | undefined> {
  const token = await setupToken(gate);
  return token && `${gate.publicUrl}/setup?token=${token}`;
}

export async function isSetupToken(source: Source, token: string): Promise<boolean> {
  const expected = await setupToken(source);
  return expected !== undefined && timingSafeEqual(sha256(token), sha256(expected));
}

export async function createFirstAdmin(
  gate: Gate,
  { token, email, password }: { token: string; email: string; password: string },
): Promise<{ email: string }> {
  const spent = new Problem("forbidden", "This set-up link is wrong or has already been used.");
  if (!(await isSetupToken(gate, token))) throw spent;
  const account = await prepareAccount({ email, password, roles: [...ROLES] });
  return gate.log.transact(async (transaction) =>
    (await isSetupToken(transaction, token)) ? createAccount(transaction, { actor: "operator" }, account) : spent,
  );
}
