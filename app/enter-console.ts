import { redirect } from "next/navigation";
import { startPath } from "@/components/shell/destinations";
import { email } from "@/lib/contracts/identifiers";
import { gateForRequest } from "@/lib/server/auth/guards";
import { startBrowserSession } from "@/lib/server/auth/next-auth";
import { findActiveUser } from "@/lib/server/services/people/account";
import { unfinishedSetup } from "@/lib/server/services/people/setup-progress";

/** Signs in and goes to `next`. Not by way of "/": the browser would show an empty page between the two redirects. */
export async function enterConsole(typedEmail: string, password: string, next = "/"): Promise<never> {
  await startBrowserSession(typedEmail, password);
  const gate = await gateForRequest();
  const actor = await findActiveUser(gate, email.parse(typedEmail));
  // The password was right and the account is enabled, so what it lacks is a confirmation.
  if (!actor) redirect("/join?unconfirmed", "replace");
  redirect(next === "/" ? startPath(actor.roles, (await unfinishedSetup(gate, actor)) !== undefined) : next, "replace");
}
