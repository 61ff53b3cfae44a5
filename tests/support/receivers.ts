import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";

export const SIGNING_SECRET = `whsec_${Buffer.from("a signing secret for the tests").toString("base64")}`;
export const SMTP_LOGIN = { username: "gate", password: "an smtp password" };

/** Records what is posted to it on loopback. Replace `answer` to make it misbehave. */
export async function startReceiver() {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    receiver.posts.push({ path: request.url, headers: request.headers, body, json: JSON.parse(body) });
    receiver.answer(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const receiver = {
    url: `http://127.0.0.1:${server.address().port}/hooks/secret-path`,
    posts: [],
    answer: (response) => response.end("ok"),
    stop: () => void server.close().closeAllConnections(),
  };
  return receiver;
}

/** A mail server on loopback. It knows nobody whose address starts with "nobody". Its certificate is not trusted. */
export async function startMailServer(options = {}) {
  const seen = { mails: [], logins: [], connections: 0 };
  const server = new SMTPServer({
    allowInsecureAuth: true,
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 100,
    onConnect: (_, done) => (seen.connections++, done()),
    onAuth({ username, password }, _, done) {
      seen.logins.push(username);
      done(password === SMTP_LOGIN.password ? null : new Error(`Wrong password: ${password}`), { user: username });
    },
    onRcptTo: ({ address }, _, done) => done(address.startsWith("nobody") ? new Error("No such user") : null),
    async onData(stream, { envelope }, done) {
      seen.mails.push({ ...(await simpleParser(stream)), recipients: envelope.rcptTo.map(({ address }) => address) });
      done();
    },
    ...options,
  }).on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = { host: "127.0.0.1", port: server.server.address().port, security: "none" };
  const settings = { channel: "email", ...address, ...SMTP_LOGIN, from: "gate@example.com", to: ["team@example.com"] };
  return Object.assign(seen, { settings, stop: () => server.close() });
}
