import { z } from "zod";
import { parseInput, Problem } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { actorName, authorize, type UserActor } from "../actor";
import { closeSessions } from "../sessions/end-sessions";
import { countAttempt } from "../sessions/throttle";
import { findAccount, updateAccount } from "./account";
import { hashPassword, newPassword, verifyPassword } from "./password";

const changeInput = z.object({ current: z.string(), password: newPassword, keepSessionId: z.string() });

/** Changes the actor's own password and ends their other sessions. Wrong guesses are throttled. */
export async function changePassword(gate: Gate, actor: UserActor, input: z.input<typeof changeInput>): Promise<void> {
  authorize(actor, "account.manage");
  const { current, password, keepSessionId } = parseInput(changeInput, input);
  const { email } = actor;
  const attempt = await countAttempt(gate, "familiar", email);
  if (attempt.refusal) throw attempt.refusal;
  const checked = (await findAccount(gate, email))?.passwordHash;
  const wrong = new Problem("forbidden", "The current password is wrong.");
  if (!(await verifyPassword(current, checked))) throw wrong;
  await attempt.clear();
  const passwordHash = await hashPassword(password);
  await gate.log.transact(async (transaction) => {
    const account = await findAccount(transaction, email);
    if (!account || account.passwordHash !== checked) throw wrong;
    await updateAccount(transaction, { ...account, passwordHash });
    transaction.append({ type: "password_changed", actor: actorName(actor), email });
    await closeSessions(transaction, actorName(actor), { email, id: { not: keepSessionId } });
  });
}
