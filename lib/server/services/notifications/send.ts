import type { Message } from "@/lib/contracts/notifications";
import { isProblem } from "@/lib/contracts/problem";
import type { Attempt } from "./channels/attempt";
import { sendEmail } from "./channels/email";
import { sendToSlack } from "./channels/slack";
import { sendWebhook } from "./channels/webhook";
import { checkedLookup } from "./resolve";
import { hostOfTarget, type Target } from "./target";

export const SEND_TIMEOUT_SECONDS = 20;

const CAUSES: Record<string, string> = {
  ENOTFOUND: "The host name was not found",
  EAI_AGAIN: "The host name could not be looked up",
  ECONNREFUSED: "The connection was refused",
  ECONNRESET: "The connection was cut",
  ECONNECTION: "The connection was cut",
  EAUTH: "The mail server refused the user name or password",
  EENVELOPE: "The mail server refused the sender or every recipient",
  EMESSAGE: "The mail server refused the message",
  ETLS: "The mail server would not start TLS",
};

function describeFailure(error: unknown, target: Target): string {
  if (isProblem(error)) return error.message;
  const { code = "unknown", responseCode, message } = error as NodeJS.ErrnoException & { responseCode?: number };
  if (code === "EAUTH" && target.channel === "email" && target.oauth) {
    return `The mail server refused the access token for this mailbox (${responseCode ?? code}).`;
  }
  const isAboutTls = /certificate|ssl|tls/i.test(message);
  const cause =
    CAUSES[code] ?? (isAboutTls ? "TLS failed: check the port and the receiver’s certificate" : "Sending failed");
  return `${cause} (${responseCode ?? code}).`;
}

/** Makes one attempt, and never throws. Call it outside any transaction. */
export async function send(
  target: Target | undefined,
  id: string,
  message: Message,
  stopping?: AbortSignal,
): Promise<Attempt> {
  if (!target) return { delivered: false, result: "The destination was edited in the database. Enter it again." };
  const ending = new AbortController();
  const end = (): void => ending.abort();
  const timer = setTimeout(end, SEND_TIMEOUT_SECONDS * 1000);
  stopping?.addEventListener("abort", end);
  if (stopping?.aborted) end();
  const { signal } = ending;
  try {
    const sending = { id, message, signal, lookup: await checkedLookup(hostOfTarget(target), signal) };
    if (target.channel === "email") return await sendEmail(target, sending);
    return await (target.channel === "slack" ? sendToSlack(target.url, sending) : sendWebhook(target, sending));
  } catch (error) {
    if (stopping?.aborted) return { delivered: false, result: "Countersign was stopped before the answer came." };
    return {
      delivered: false,
      result: signal.aborted ? `No answer in ${SEND_TIMEOUT_SECONDS} seconds.` : describeFailure(error, target),
    };
  } finally {
    clearTimeout(timer);
    stopping?.removeEventListener("abort", end);
  }
}
