"use server";

import { refresh } from "next/cache";
import { guardAction } from "@/lib/server/auth/guards";
import { comment, reroute } from "@/lib/server/services/approvals/remark";
import { textOf } from "../../form-data";

export const commentAction = guardAction("approvals.vote", ({ gate, actor }, form: FormData) =>
  comment(gate, actor, { id: textOf(form, "id"), text: textOf(form, "text") }).then(refresh),
);

export const rerouteAction = guardAction("approvals.vote", async ({ gate, actor }, form: FormData) => {
  const [id, text, group] = [textOf(form, "id"), textOf(form, "text"), textOf(form, "group")];
  await reroute(gate, actor, { id, text, group, required: form.has("required") });
  refresh();
});
