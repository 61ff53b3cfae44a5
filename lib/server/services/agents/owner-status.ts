import type { Access } from "@/lib/contracts/changes";
import type { LogTransaction } from "../../log/transaction";
import { closeOpenApprovals } from "../approvals/close";

/**
 * Copies `disabled` to the agents that `email` owns, and cancels their open approvals if it is true.
 * It changes the configuration, so call it in `log.reconfigure`.
 */
export async function syncOwnerStatus(
  transaction: LogTransaction,
  actor: string,
  { email, disabled }: Pick<Access, "email" | "disabled">,
): Promise<void> {
  const { db, now } = transaction;
  const agents = await db.agent.updateManyAndReturn({
    where: { owner: email, ownerDisabled: !disabled },
    data: { ownerDisabled: disabled },
    select: { name: true },
  });
  if (!disabled || agents.length === 0) return;
  await closeOpenApprovals(
    transaction,
    { agent: { in: agents.map(({ name }) => name) }, deadline: { gt: now } },
    { type: "approval_cancelled", actor, cause: "owner_disabled" },
  );
}
