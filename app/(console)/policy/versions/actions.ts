"use server";

import { guardAction } from "@/lib/server/auth/guards";
import { rollBackPolicy } from "@/lib/server/services/policy/publish-policy";
import { textOf } from "../../../form-data";
import { showChange } from "../../../show-change";

export const rollBackAction = guardAction("policy.write", async ({ gate, actor }, form: FormData) => {
  const result = await rollBackPolicy(gate, actor, {
    version: Number(textOf(form, "version")),
    baseVersion: Number(textOf(form, "baseVersion")),
    note: textOf(form, "note"),
    acceptFindings: form.has("acceptFindings"),
  });
  showChange(result, "/policy/versions");
});
