import { Problem } from "@/lib/contracts/problem";
import { latestEntry } from "../../log/latest";
import type { LogView } from "../../log/view";
import { actorName, type UserActor } from "../actor";
import { findAccount } from "../people/account";
import { isActiveAdmin, isIndependent, readLoggedAccounts } from "./standing";

/** Checked under the lock, because the session's roles were read before it was taken. */
export async function refuseUnlessAdmin(view: LogView, { email }: UserActor): Promise<Problem | undefined> {
  if (isActiveAdmin(await findAccount(view, email))) return undefined;
  return new Problem("forbidden", "You are no longer an admin.");
}

/** Whoever chose an account's first password could otherwise propose as one person and approve as the other. */
export async function refuseBorrowedPassword(view: LogView, actor: UserActor): Promise<Problem | undefined> {
  if ((await latestEntry(view, "password_changed", actor.email))?.entry.actor === actorName(actor)) return undefined;
  if (isIndependent((await readLoggedAccounts(view)).get(actor.email)?.sponsor)) return undefined;
  return new Problem(
    "password_not_own",
    "Another admin chose your password. Choose your own under Account before you propose or approve a change.",
  );
}
