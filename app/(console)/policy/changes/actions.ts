"use server";

import { refresh } from "next/cache";
import type { ChangeVerdict } from "@/lib/contracts/changes";
import { guardAction } from "@/lib/server/auth/guards";
import { closeChange } from "@/lib/server/services/changes/close-change";
import { setSecondAdminRule } from "@/lib/server/services/changes/set-rule";
import { textOf } from "../../../form-data";
import { showChange } from "../../../show-change";

export const closeChangeAction = guardAction("policy.write", ({ gate, actor }, form: FormData) =>
  closeChange(gate, actor, {
    id: textOf(form, "id"),
    digest: textOf(form, "digest"),
    verdict: textOf(form, "verdict") as ChangeVerdict,
    reason: textOf(form, "reason"),
  }).then(refresh),
);

export const setRuleAction = guardAction("policy.write", ({ gate, actor }, form: FormData) =>
  setSecondAdminRule(gate, actor, {
    required: textOf(form, "required") !== "false",
    note: textOf(form, "note"),
    revision: textOf(form, "revision"),
  }).then(showChange),
);
