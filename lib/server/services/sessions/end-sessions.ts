import { z } from "zod";
import { email, identifier } from "@/lib/contracts/identifiers";
import { parseInput } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import type { LogTransaction } from "../../log/transaction";
import { type Actor, actorName, authorize } from "../actor";
import { openAt } from "./session";

const endInput = z.object({ email, sessionId: identifier.optional() });

export async function closeSessions(
  transaction: LogTransaction,
  actor: string,
  where: { email: string; id?: string | { not: string } },
): Promise<void> {
  const { db, now } = transaction;
  const ended = await db.session.updateManyAndReturn({ where: { ...where, ...openAt(now) }, data: { endedAt: now } });
  for (const { id, email } of ended) {
    transaction.append({ type: "session_ended", actor, email, session_id: id });
  }
}

/** Ends one of a person's sessions, or all of them. Anyone may end their own. */
export async function endSessions({ log }: Gate, actor: Actor, input: z.input<typeof endInput>): Promise<void> {
  const { email, sessionId } = parseInput(endInput, input);
  authorize(actor, actor.kind === "user" && actor.email === email ? "account.manage" : "people.manage");
  await log.transact((transaction) => closeSessions(transaction, actorName(actor), { email, id: sessionId }));
}
