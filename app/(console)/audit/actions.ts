"use server";

import { refresh } from "next/cache";
import { guardAction } from "@/lib/server/auth/guards";
import { admitExport } from "@/lib/server/services/export/export-log";
import { addFeedToken, revokeFeedToken } from "@/lib/server/services/feed/tokens";
import { textOf } from "../../form-data";
import { exportInputOf } from "./export/input";

/** Lets the dialog show a refusal, which a download has no place for. */
export const admitExportAction = guardAction("log.export", async ({ gate, actor }, fields: string) => {
  await admitExport(gate, actor, exportInputOf(fields));
});

export const addFeedTokenAction = guardAction("log.export", async ({ gate, actor }, form: FormData) => {
  const issued = await addFeedToken(gate, actor, { name: textOf(form, "name").trim() });
  refresh();
  return issued;
});

export const revokeFeedTokenAction = guardAction("feed.revoke", async ({ gate, actor }, form: FormData) => {
  await revokeFeedToken(gate, actor, { id: textOf(form, "id") });
  refresh();
});
