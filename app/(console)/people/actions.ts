"use server";

import { refresh } from "next/cache";
import { ROLES, type Role } from "@/lib/contracts/roles";
import { guardAction } from "@/lib/server/auth/guards";
import { changeAccess, followAdminClaim, setDisabled } from "@/lib/server/services/people/change-user";
import { confirmAccounts } from "@/lib/server/services/people/confirm-accounts";
import { inviteTeam } from "@/lib/server/services/people/invite";
import { resetPassword } from "@/lib/server/services/people/reset-password";
import { endSessions } from "@/lib/server/services/sessions/end-sessions";
import { textOf } from "../../form-data";
import { showChange } from "../../show-change";

function accessOf(form: FormData): { roles: Role[]; groups: string[] } {
  return {
    roles: ROLES.filter((role) => form.getAll("roles").includes(role)),
    groups: textOf(form, "groups")
      .split(",")
      .map((group) => group.trim())
      .filter(Boolean),
  };
}

function readTarget(form: FormData): { email: string; revision: string } {
  return { email: textOf(form, "email"), revision: textOf(form, "revision") };
}

export const inviteAction = guardAction("people.manage", ({ gate, actor }, form: FormData) =>
  inviteTeam(gate, actor, { ...accessOf(form), emails: textOf(form, "email"), sso: form.has("sso") }).finally(refresh),
);

export const confirmAccountsAction = guardAction("people.manage", ({ gate, actor }, form: FormData) => {
  const accounts = form.getAll("accounts").map((value) => {
    const [revision, email = ""] = String(value).split(" ");
    return { email, revision };
  });
  return confirmAccounts(gate, actor, { accounts }).finally(refresh);
});

export const resetPasswordAction = guardAction("people.manage", ({ gate, actor }, form: FormData) =>
  resetPassword(gate, actor, { email: textOf(form, "email") })
    .then((link) => [link])
    .finally(refresh),
);

export const followClaimAction = guardAction("people.manage", ({ gate, actor }, form: FormData) =>
  followAdminClaim(gate, actor, readTarget(form)).then(showChange),
);

export const changeAccessAction = guardAction("people.manage", ({ gate, actor }, form: FormData) =>
  changeAccess(gate, actor, { ...readTarget(form), ...accessOf(form), overrideClaims: true }).then(showChange),
);

export const setDisabledAction = guardAction("people.manage", ({ gate, actor }, form: FormData) => {
  const disabled = textOf(form, "disabled") !== "false";
  const { email, revision } = readTarget(form);
  // Disabling is right whatever else has changed, and may be urgent.
  return setDisabled(gate, actor, { email, disabled, revision: disabled ? undefined : revision }).then(showChange);
});

export const endSessionsAction = guardAction("people.manage", ({ gate, actor }, form: FormData) =>
  endSessions(gate, actor, { email: textOf(form, "email") }).then(refresh),
);
