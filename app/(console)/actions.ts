"use server";

import { refresh } from "next/cache";
import { redirect } from "next/navigation";
import { currentVisit, guardAction, publicAction } from "@/lib/server/auth/guards";
import { forgetBrowserSession } from "@/lib/server/auth/next-auth";
import { acknowledgeAlarms } from "@/lib/server/services/alarms/open-alarms";
import { unfreeze } from "@/lib/server/services/freeze/freeze";
import { endSessions } from "@/lib/server/services/sessions/end-sessions";
import { textOf } from "../form-data";

/** Public, so that a session that has already ended can still be left. */
export const signOutAction = publicAction<FormData, void>(async () => {
  const visit = await currentVisit();
  if (visit) await endSessions(visit.gate, visit.actor, visit.claim);
  await forgetBrowserSession();
  redirect("/login");
});

export const acknowledgeAlarmsAction = guardAction("alarms.acknowledge", async ({ gate, actor }, form: FormData) => {
  await acknowledgeAlarms(gate, actor, { throughIndex: Number(textOf(form, "throughIndex")) });
  refresh();
});

export const unfreezeAction = guardAction("agents.manage", ({ gate, actor }, form: FormData) =>
  unfreeze(gate, actor, { agent: textOf(form, "agent") || undefined, revision: textOf(form, "revision") }).then(
    refresh,
  ),
);
