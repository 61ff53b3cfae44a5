"use server";

import { refresh } from "next/cache";
import { guardAction } from "@/lib/server/auth/guards";
import type { DestinationInput } from "@/lib/server/services/notifications/input";
import { removeDestination, setPaused, testDestination } from "@/lib/server/services/notifications/manage-destination";
import { saveDestination } from "@/lib/server/services/notifications/save-destination";
import { textOf } from "../../form-data";

/** The service checks it, and ignores the fields of other channels. */
function inputOf(form: FormData): DestinationInput {
  const listOf = (name: string): string[] =>
    textOf(form, name)
      .split(/[\s,;]+/)
      .filter(Boolean);
  const readTexts = (names: string[]): Record<string, string> =>
    Object.fromEntries(names.map((name) => [name, textOf(form, name)]));
  const texts = [
    "channel",
    "url",
    "secret",
    "host",
    "security",
    "username",
    "password",
    "clientSecret",
    "from",
    "revision",
  ];
  return {
    ...readTexts(texts),
    oauth: form.has("tokenUrl") ? readTexts(["tokenUrl", "clientId", "scope"]) : undefined,
    id: textOf(form, "id") || undefined,
    name: textOf(form, "name").trim(),
    groups: listOf("groups"),
    quietSeconds: Number(textOf(form, "quietSeconds")),
    port: Number(textOf(form, "port")),
    to: listOf("to"),
  } as DestinationInput;
}

export const saveDestinationAction = guardAction("notifications.manage", ({ gate, actor }, form: FormData) =>
  saveDestination(gate, actor, inputOf(form)).then(refresh),
);

export const testDestinationAction = guardAction("notifications.manage", ({ gate, actor }, form: FormData) =>
  testDestination(gate, actor, { id: textOf(form, "id") }).finally(refresh),
);

export const pauseDestinationAction = guardAction("notifications.manage", ({ gate, actor }, form: FormData) =>
  setPaused(gate, actor, { id: textOf(form, "id"), paused: textOf(form, "paused") === "true" }).then(refresh),
);

export const removeDestinationAction = guardAction("notifications.manage", ({ gate, actor }, form: FormData) =>
  removeDestination(gate, actor, { id: textOf(form, "id") }).then(refresh),
);
