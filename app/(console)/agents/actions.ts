"use server";

import { refresh } from "next/cache";
import { guardAction } from "@/lib/server/auth/guards";
import { addAgent } from "@/lib/server/services/agents/add-agent";
import { addAgentKey, revokeAgentKey } from "@/lib/server/services/agents/agent-keys";
import { allowOwnerApproval } from "@/lib/server/services/agents/owner-approval";
import { revokeAgent } from "@/lib/server/services/agents/revoke-agent";
import { rotateAgentKey } from "@/lib/server/services/agents/rotate-agent-key";
import { setAgent } from "@/lib/server/services/agents/set-agent";
import { setRateLimit } from "@/lib/server/services/agents/set-rate-limit";
import { textOf } from "../../form-data";
import { showChange } from "../../show-change";

function refreshing<Value>(value: Value): Value {
  refresh();
  return value;
}

function keyOf(form: FormData): { name: string; expiresIn: string | undefined } {
  return { name: textOf(form, "name").trim(), expiresIn: textOf(form, "expiresIn") || undefined };
}

function readList(form: FormData, name: string): string[] {
  return textOf(form, name)
    .split(/[\s,]+/)
    .filter(Boolean);
}

function readSettings(form: FormData): { owner: string | null; scopes: string[] } {
  return { owner: textOf(form, "owner") || null, scopes: readList(form, "scopes") };
}

export const addAgentAction = guardAction("agents.manage", ({ gate, actor }, form: FormData) =>
  addAgent(gate, actor, { ...keyOf(form), ...readSettings(form) }).then(refreshing),
);

export const setAgentAction = guardAction("agents.manage", async ({ gate, actor }, form: FormData) => {
  const input = { name: textOf(form, "name"), revision: textOf(form, "revision"), ...readSettings(form) };
  showChange(await setAgent(gate, actor, input));
});

export const allowOwnerApprovalAction = guardAction("policy.write", async ({ gate, actor }, form: FormData) => {
  const input = { ruleIds: readList(form, "ruleIds"), baseVersion: Number(textOf(form, "baseVersion")) };
  showChange(await allowOwnerApproval(gate, actor, input));
});

export const addKeyAction = guardAction("agents.manage", ({ gate, actor }, form: FormData) =>
  addAgentKey(gate, actor, keyOf(form)).then(refreshing),
);

export const rotateKeyAction = guardAction("agents.manage", ({ gate, actor }, form: FormData) =>
  rotateAgentKey(gate, actor, { ...keyOf(form), overlap: textOf(form, "overlap") }).then(refreshing),
);

export const revokeKeyAction = guardAction("agents.manage", ({ gate, actor }, form: FormData) =>
  revokeAgentKey(gate, actor, { keyId: textOf(form, "keyId") }).then(refreshing),
);

export const revokeAgentAction = guardAction("agents.manage", ({ gate, actor }, form: FormData) =>
  revokeAgent(gate, actor, { name: textOf(form, "name") }).then(refreshing),
);

export const setRateLimitAction = guardAction("agents.manage", ({ gate, actor }, form: FormData) => {
  const requests = textOf(form, "requests");
  const limit = requests ? `${requests}/${textOf(form, "per")}` : "none";
  const input = { name: textOf(form, "name"), limit, revision: textOf(form, "revision") };
  return setRateLimit(gate, actor, input).then(refreshing);
});
