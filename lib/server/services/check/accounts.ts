import type { LogView } from "../../log/view";
import { readLoggedAccounts } from "../changes/standing";
import { isIntact } from "../people/account";
import type { Faults } from "./faults";

function accessOf({ roles, groups, disabled }: { roles: string[]; groups: string[]; disabled: boolean }): string {
  return JSON.stringify([roles.toSorted(), groups.toSorted(), disabled]);
}

/** A seal shows that an account was once as it stands. Only the log shows that it still should be. Needs a snapshot. */
export async function checkAccounts(faults: Faults, view: LogView): Promise<void> {
  const rows = new Map((await view.db.user.findMany()).map((row) => [row.email, row]));
  for (const [email, logged] of await readLoggedAccounts(view)) {
    const row = rows.get(email);
    rows.delete(email);
    if (row && isIntact(view.keys, row) && accessOf(row) === accessOf(logged)) continue;
    faults.add("account_row_mismatch", logged.changedIndex, `The account ${email} is not as the log left it.`);
  }
  for (const email of rows.keys())
    faults.add("account_row_mismatch", null, `The log never added the account ${email}.`);
}
