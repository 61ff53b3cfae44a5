import { once } from "node:events";
import { connect } from "node:net";
import { createTransport } from "nodemailer";
import type { MailTarget } from "../target";
import { wordingOf } from "../wording";
import { requestAccessToken } from "./access-token";
import type { Attempt, Sending } from "./attempt";

/** Plain text only, so that no name can become markup. */
export async function sendEmail(target: MailTarget, { id, message, lookup, signal }: Sending): Promise<Attempt> {
  const { host, port, security, username, password, oauth, from, to } = target;
  const { title, lines, linkLabel, url } = wordingOf(message);
  const auth = oauth
    ? { type: "OAuth2" as const, user: username, accessToken: await requestAccessToken(oauth, password, signal) }
    : { user: username, pass: password };
  // Our own socket, because nodemailer would resolve the host again and cannot be aborted.
  const connection = connect({ host, port, lookup, signal }).on("error", () => undefined);
  try {
    await once(connection, "connect");
    const { rejected } = await createTransport({
      host,
      port,
      connection,
      secure: security === "tls",
      requireTLS: security === "starttls",
      ignoreTLS: security === "none",
      auth: username ? auth : undefined,
    }).sendMail({
      from: { name: "Countersign", address: from },
      to: to.map((address) => ({ name: "", address })),
      messageId: `<${id}@${from.split("@")[1]}>`,
      headers: { "Auto-Submitted": "auto-generated" },
      subject: title,
      text: `${[title, "", ...lines, "", `${linkLabel}:`, url].join("\n")}\n`,
    });
    const refused = to.filter((address) => rejected.includes(address));
    return {
      delivered: true,
      result: refused.length > 0 ? `Accepted, but not for ${refused.join(", ")}.` : "Accepted.",
    };
  } finally {
    connection.destroy();
  }
}
