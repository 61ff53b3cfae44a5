// Whoever holds an invitation or a reset link can open it, and so could vote or read arguments as someone else. While
// the second-admin rule is in force, such an account has no access until another admin confirms it.
import { z } from "zod";
import type { Access } from "@/lib/contracts/changes";
import { email } from "@/lib/contracts/identifiers";
import type { UnconfirmedAccount } from "@/lib/contracts/people";
import { isTampering, parseInput, Problem } from "@/lib/contracts/problem";
import { bareName } from "@/lib/evidence/actor";
import type { Gate } from "../../gate";
import type { LogView } from "../../log/view";
import { type Actor, actorName, authorize, isAllowed } from "../actor";
import { refuseBorrowedPassword, refuseUnlessAdmin } from "../changes/participant";
import { readRule } from "../changes/rule";
import { isIndependent, readLoggedAccounts } from "../changes/standing";
import { computeRevision } from "../stale-edit";
import { accessOf, isIntact, requireAccount, updateAccount, usesSso } from "./account";

const UNCONFIRMED = { unconfirmed: true, disabled: false };

const confirmInput = z.object({
  accounts: z.array(z.object({ email, revision: z.string().optional() })).min(1, "select at least one account"),
});

/** Whether credentials that the actor `issuer` set up need confirming. An admin's get the second admin's code instead. */
export async function needsConfirmation(
  view: LogView,
  issuer: string | undefined,
  { roles }: Pick<Access, "roles">,
): Promise<boolean> {
  return !roles.includes("admin") && !isIndependent(issuer) && (await readRule(view)).isInForce;
}

async function readUnconfirmed(view: LogView, viewer: Actor): Promise<UnconfirmedAccount[]> {
  const rows = await view.db.user.findMany({ where: UNCONFIRMED, orderBy: { email: "asc" } });
  if (rows.length === 0) return [];
  const loggedAccounts = await readLoggedAccounts(view);
  const { isInForce } = await readRule(view);
  return rows.flatMap((row) => {
    const logged = loggedAccounts.get(row.email);
    if (!logged || !isIntact(view.keys, row)) return [];
    const { email, roles, groups } = logged;
    return {
      email,
      roles,
      groups,
      issuer: bareName(logged.sponsor),
      usesSso: usesSso(row),
      isConfirmable: !isInForce || logged.sponsor !== actorName(viewer),
      revision: computeRevision([accessOf(logged), logged.sponsoredIndex]),
    };
  });
}

export async function listUnconfirmedAccounts({ log }: Gate, actor: Actor): Promise<UnconfirmedAccount[]> {
  authorize(actor, "people.manage");
  return log.read((view) => readUnconfirmed(view, actor));
}

/** Every page asks, so a damaged log is left to the alarm banner. */
export async function countAccountsToConfirm(gate: Gate, actor: Actor): Promise<number> {
  if (!isAllowed(actor, "people.manage") || (await gate.db.user.count({ where: UNCONFIRMED })) === 0) return 0;
  try {
    return (await listUnconfirmedAccounts(gate, actor)).filter(({ isConfirmable }) => isConfirmable).length;
  } catch (error) {
    if (isTampering(error)) return 0;
    throw error;
  }
}

/** Confirms all of `accounts`, or none. */
export async function confirmAccounts({ log }: Gate, actor: Actor, input: z.input<typeof confirmInput>): Promise<void> {
  authorize(actor, "people.manage");
  const { accounts } = parseInput(confirmInput, input);
  await log.transact(async (transaction) => {
    const refused =
      actor.kind === "user" &&
      ((await refuseUnlessAdmin(transaction, actor)) ?? (await refuseBorrowedPassword(transaction, actor)));
    if (refused) throw refused;
    const unconfirmed = new Map((await readUnconfirmed(transaction, actor)).map((each) => [each.email, each]));
    for (const [email, revision] of new Map(accounts.map(({ email, revision }) => [email, revision]))) {
      const current = unconfirmed.get(email);
      if (!current) throw new Problem("conflict", `${email} is not waiting for confirmation, so nobody was confirmed.`);
      if (!current.isConfirmable) {
        throw new Problem("requester_cannot_approve", `You set up ${email}, so another admin must confirm it.`);
      }
      if (revision !== undefined && revision !== current.revision) {
        throw new Problem(
          "conflict",
          `${email} changed after it was listed, so nobody was confirmed. Reload the page.`,
        );
      }
      await updateAccount(transaction, { ...(await requireAccount(transaction, email)), unconfirmed: false });
      transaction.append({ type: "user_confirmed", actor: actorName(actor), email });
    }
    transaction.announce({ topic: "change" });
  });
}
