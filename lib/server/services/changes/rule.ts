import type { SecondAdminRule } from "@/lib/contracts/changes";
import type { Gate } from "../../gate";
import { latestEntry } from "../../log/latest";
import type { LogView } from "../../log/view";
import { type Actor, authorize } from "../actor";
import { isIntact } from "../people/account";
import { isActiveAdmin, readLoggedAccounts } from "./standing";

/** An admin counts if either the log or a sealed row says so: hiding one of the two does not lift the rule. */
export async function readRule(view: LogView): Promise<SecondAdminRule> {
  const isOn = (await latestEntry(view, "second_admin_set"))?.entry.required ?? true;
  const rows = await view.db.user.findMany({ where: { disabled: false, roles: { has: "admin" } } });
  const logged = [...(await readLoggedAccounts(view)).values()].filter(isActiveAdmin);
  const admins = new Set([...logged, ...rows.filter((row) => isIntact(view.keys, row))].map(({ email }) => email));
  return { isOn, adminCount: admins.size, isInForce: isOn && admins.size >= 2 };
}

export async function secondAdminRule({ log }: Gate, actor: Actor): Promise<SecondAdminRule> {
  authorize(actor, "policy.read");
  return log.read(readRule);
}

/** Whether a guarded change by this actor would wait, if it were made now. */
export async function needsSecondAdmin(gate: Gate, actor: Actor): Promise<boolean> {
  return actor.kind === "user" && (await secondAdminRule(gate, actor)).isInForce;
}
