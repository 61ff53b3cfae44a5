"use server";

import { refresh } from "next/cache";
import { redirect } from "next/navigation";
import type { ExecutorKind } from "@/lib/contracts/loop-settings";
import { guardAction } from "@/lib/server/auth/guards";
import { addExecutor, removeExecutor } from "@/lib/server/services/loop-settings/executors";
import { addVaultPattern, removeVaultPattern } from "@/lib/server/services/loop-settings/patterns";
import { startRun } from "@/lib/server/services/runs/start-run";
import { computeRevision } from "@/lib/server/services/stale-edit";
import { textOf } from "../../form-data";
import { showChange } from "../../show-change";

export const startRunAction = guardAction("runs.start", async ({ gate, actor }, form: FormData): Promise<void> => {
  // A browser sends each line break as CR LF.
  const request = textOf(form, "request").replaceAll("\r\n", "\n");
  const { id } = await startRun(gate, actor, { agent: textOf(form, "agent"), request });
  redirect(`/runs/${id}`);
});

export const addExecutorAction = guardAction("loop.manage", ({ gate, actor }, form: FormData) => {
  const kind = textOf(form, "kind") as ExecutorKind;
  const namespace = textOf(form, "namespace").trim();
  const revision = new URLSearchParams(textOf(form, "revision")).get(namespace) ?? computeRevision(null);
  return addExecutor(gate, actor, { namespace, kind, url: textOf(form, "url"), revision }).then(showChange);
});

export const removeExecutorAction = guardAction("loop.manage", ({ gate, actor }, form: FormData) =>
  removeExecutor(gate, actor, { namespace: textOf(form, "namespace"), revision: textOf(form, "revision") }).then(
    refresh,
  ),
);

export const addVaultPatternAction = guardAction("loop.manage", ({ gate, actor }, form: FormData) =>
  addVaultPattern(gate, actor, { name: textOf(form, "name"), pattern: textOf(form, "pattern") }).then(refresh),
);

export const removeVaultPatternAction = guardAction("loop.manage", ({ gate, actor }, form: FormData) =>
  removeVaultPattern(gate, actor, { name: textOf(form, "name"), revision: textOf(form, "revision") }).then(showChange),
);
