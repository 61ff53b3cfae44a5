// A target is where a destination's messages go, secrets included. It is stored encrypted, as a whole.
import type { MailSettings } from "@/lib/contracts/notifications";
import type { NotificationDestination } from "../../db/generated/client";
import type { Keys } from "../../keys";
import { decrypt, encrypt } from "../../log/encryption";
import { hostOf } from "./address";

export interface WebhookTarget {
  channel: "webhook";
  url: string;
  secret: string;
  /** The secret before this one, which also signs until then. */
  retiring?: { secret: string; until: string };
}
/** With `oauth`, `password` is the client secret, which goes to the token endpoint alone. */
export type MailTarget = { channel: "email"; password: string } & MailSettings;
export type Target = { channel: "slack"; url: string } | WebhookTarget | MailTarget;

type Owner = Pick<NotificationDestination, "id" | "groups">;

/** With the groups bound in, SQL cannot turn one group's messages to another's destination. */
function placeOf({ id, groups }: Owner): string {
  return `notification destination ${JSON.stringify([id, groups])}`;
}

export function encryptTarget(keys: Keys, owner: Owner, target: Target): Buffer<ArrayBuffer> {
  return encrypt(keys, placeOf(owner), JSON.stringify(target));
}

/** Undefined if the row was edited in the database. */
export function decryptTarget(keys: Keys, row: NotificationDestination): Target | undefined {
  const text = decrypt(keys, placeOf(row), row.target);
  return text === undefined ? undefined : JSON.parse(text);
}

export function hostOfTarget(target: Target): string {
  return target.channel === "email" ? target.host : hostOf(target.url);
}
