// Standard Webhooks 1.0.0.
import { createHmac } from "node:crypto";
import type { Message } from "@/lib/contracts/notifications";
import type { WebhookTarget } from "../target";
import type { Attempt, Sending } from "./attempt";
import { post } from "./post";

export function signingKey(secret: string): Buffer {
  return Buffer.from(secret.slice("whsec_".length), "base64");
}

function payloadOf(message: Message): object {
  const { at: timestamp, url } = message;
  if (message.type === "test") return { type: "test", timestamp, data: { url } };
  if (message.type === "digest") {
    const { count, kinds, deadline } = message;
    return { type: "approval.digest", timestamp, data: { count, kinds, expires_at: deadline, url } };
  }
  const { cause, id, agent, capability, groups, deadline } = message;
  const data = { approval_id: id, agent, capability, groups, expires_at: deadline, url };
  return { type: `approval.${cause}`, timestamp, data };
}

export function sendWebhook({ url, secret, retiring }: WebhookTarget, sending: Sending): Promise<Attempt> {
  const body = JSON.stringify(payloadOf(sending.message));
  const timestamp = String(Math.floor(Date.now() / 1000));
  const secrets = retiring && Date.parse(retiring.until) > Date.now() ? [secret, retiring.secret] : [secret];
  const signatures = secrets.map(
    (each) =>
      `v1,${createHmac("sha256", signingKey(each)).update(`${sending.id}.${timestamp}.${body}`).digest("base64")}`,
  );
  const headers = {
    "webhook-id": sending.id,
    "webhook-timestamp": timestamp,
    "webhook-signature": signatures.join(" "),
  };
  return post(url, body, headers, sending);
}
