"use server";

import { refresh } from "next/cache";
import { guardAction } from "@/lib/server/auth/guards";
import { changePassword } from "@/lib/server/services/people/change-password";
import { endSessions } from "@/lib/server/services/sessions/end-sessions";
import { newPasswordOf, textOf } from "../../form-data";

export const changePasswordAction = guardAction("account.manage", async ({ gate, actor, claim }, form: FormData) => {
  const input = { current: textOf(form, "current"), password: newPasswordOf(form), keepSessionId: claim.sessionId };
  await changePassword(gate, actor, input);
  refresh();
});

export const endOwnSessionAction = guardAction("account.manage", ({ gate, actor }, form: FormData) =>
  endSessions(gate, actor, { email: actor.email, sessionId: textOf(form, "sessionId") }).then(refresh),
);
