import type { OwnSignIn } from "@/lib/contracts/people";
import type { Gate } from "../../gate";
import { latestEntry } from "../../log/latest";
import { authorize, type UserActor } from "../actor";
import { getAccessSource } from "../sessions/claims";
import { followsClaims, requireAccount, usesSso } from "./account";

export async function readOwnSignIn({ log, settings }: Gate, actor: UserActor): Promise<OwnSignIn> {
  authorize(actor, "account.manage");
  return log.read(async (view) => {
    const account = await requireAccount(view, actor.email);
    const reset = (await latestEntry(view, "password_reset", actor.email))?.entry;
    return {
      usesSso: usesSso(account),
      accessSource: getAccessSource(settings.sso, account),
      awaitsAdminRole: followsClaims(account) && account.claimsAdmin && !actor.roles.includes("admin"),
      lastReset: reset ? { by: reset.actor, at: reset.at } : null,
    };
  });
}
