import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test, vi } from "vitest";
import { readSettings } from "@/lib/server/config";
import { OPERATOR } from "@/lib/server/services/actor";
import { restoreBackup } from "@/lib/server/services/backup/restore-backup";
import { takeBackup } from "@/lib/server/services/backup/take-backup";
import { rotateKeys } from "@/lib/server/services/keys/rotate-key";
import { isRefusedAddress } from "@/lib/server/services/notifications/address";
import { listDeliveries, listDestinations } from "@/lib/server/services/notifications/list-destinations";
import { removeDestination, setPaused, testDestination } from "@/lib/server/services/notifications/manage-destination";
import { saveDestination } from "@/lib/server/services/notifications/save-destination";
import { send } from "@/lib/server/services/notifications/send";
import { startInstance } from "../support/instance";
import { eventually, useNotifications } from "../support/notifications";
import { SIGNING_SECRET, SMTP_LOGIN } from "../support/receivers";
import { createStorage } from "../support/storage";

vi.mock("@/lib/server/services/notifications/address", { spy: true });

const desk = useNotifications();
const tried = async (destination) => (await testDestination(desk.gate, OPERATOR, destination)).result;
const refused = (promise, message) => expect(promise).rejects.toThrow(message);

test("every channel carries the link, and no argument or rationale", async () => {
  const [hook, slack] = [await desk.addWebhook(), await desk.addWebhook({ channel: "slack" })];
  const mail = await desk.addMail({ to: [" Team@Example.com", "nobody@example.com"] });
  const { id } = await desk.ask();
  await eventually(() => [hook.posts, slack.posts, mail.mails].map(({ length }) => length)).toEqual([1, 1, 1]);
  for (const text of [hook.posts[0].body, slack.posts[0].body, mail.mails[0].text]) {
    expect(text).toContain(`${desk.instance.url}/approvals/${id}`);
    expect(text).not.toMatch(/203\.0\.113\.9|scans/);
  }
  expect(new Webhook(SIGNING_SECRET).verify(hook.posts[0].body, hook.posts[0].headers)).toMatchObject({
    type: "approval.requested",
    data: { approval_id: id, agent: desk.agent.name, capability: "fw.ban" },
  });
  expect(mail.mails[0]).toMatchObject({ subject: "Approval needed: fw.ban", recipients: ["team@example.com"] });
  await desk.settled(mail, "not for nobody@example.com");
});

test("names stay text", async () => {
  const [slack, mail] = [await desk.addWebhook({ channel: "slack" }), await desk.addMail()];
  const names = {
    agent: "<!channel> & *all*",
    capability: "<img onerror=x>\r\nBcc: other@example.com",
    groups: ["<@U1>"],
  };
  const at = new Date().toISOString();
  const message = { type: "request", cause: "requested", at, deadline: at, url: desk.instance.url, ...names };
  for (const { input } of [slack, mail]) expect(await send(input, "msg_1", message)).toMatchObject({ delivered: true });
  const { body, json } = slack.posts[0];
  expect(body.match(/<[^>]*>/g)).toEqual([`<${desk.instance.url}|Review the request>`]);
  expect(json.blocks[0].text).toMatchObject({
    type: "plain_text",
    text: expect.stringContaining("&lt;!channel&gt; &amp;"),
  });
  expect(mail.mails[0]).toMatchObject({ html: false, recipients: ["team@example.com"] });
  expect(mail.mails[0].text).toContain("<img onerror=x>");
  expect(mail.mails[0].headers.has("bcc")).toBe(false);
});

test("the longest names fit a Slack section", async () => {
  const slack = await desk.addWebhook({ channel: "slack" });
  const groups = Array.from({ length: 100 }, (_, at) => String(at).padEnd(64, "g"));
  const names = { agent: "a".repeat(64), capability: "c".repeat(200), groups };
  const at = new Date().toISOString();
  await send(slack.input, "msg_1", {
    type: "request",
    cause: "requested",
    at,
    deadline: at,
    url: desk.instance.url,
    ...names,
  });
  const { text } = slack.posts[0].json.blocks[0].text;
  expect(text).toContain("and 80 more");
  expect(text.length).toBeLessThanOrEqual(3000);
});

test("a redirect is not followed", async () => {
  const [hook, elsewhere] = [await desk.addWebhook(), await desk.addWebhook()];
  hook.answer = (response) => response.writeHead(307, { location: elsewhere.url }).end();
  expect(await testDestination(desk.gate, OPERATOR, hook)).toEqual({
    delivered: false,
    result: expect.stringContaining("redirect"),
  });
  expect(elsewhere.posts).toEqual([]);
});

// Loopback stands in for a refused range, so that a broken guard reaches only the test's own receivers.
test("a resolved address is classified when it is saved and at every connection", async () => {
  const [hook, mail] = [await desk.addWebhook(), await desk.addMail({ host: "localhost" })];
  const named = { ...hook.input, url: hook.url.replace("127.0.0.1", "localhost") };
  await desk.save(named);
  expect([await tried(hook), await tried(mail)]).toEqual(["Answered 200.", "Accepted."]);
  vi.mocked(isRefusedAddress).mockImplementation((address) => address === "127.0.0.1");
  onTestFinished(() => void vi.mocked(isRefusedAddress).mockReset());
  for (const destination of [hook, mail]) expect(await tried(destination)).toMatch("link-local");
  for (const input of [hook.input, named, mail.input]) await refused(desk.save(input), "link-local");
  expect([hook.posts.length, mail.connections]).toEqual([1, 1]);
});

test("a mail password goes only where it was meant to, and is not repeated", async () => {
  const mail = await desk.addMail();
  await desk.save({ ...mail.input, password: "", to: ["other@example.com"] });
  expect(await tried(mail)).toBe("Accepted.");
  await refused(desk.save({ ...mail.input, password: "", host: "localhost" }), "Enter the password");
  await desk.save({ ...mail.input, password: "mistyped" });
  expect(await tried(mail)).toBe("The mail server refused the user name or password (535).");
  for (const [security, options] of [
    ["starttls", {}],
    ["starttls", { disabledCommands: [] }],
    ["tls", { secure: true }],
  ]) {
    const untrusted = await desk.addMail({ security }, options);
    expect(await tried(untrusted)).toMatch("TLS");
    expect(untrusted.logins).toEqual([]);
  }
});

test("a replaced signing secret signs beside the new one", async () => {
  const hook = await desk.addWebhook();
  const secret = `whsec_${Buffer.alloc(32, 7).toString("base64")}`;
  await desk.save({ ...hook.input, url: "", secret });
  await tried(hook);
  const [{ body, headers }] = hook.posts;
  for (const each of [secret, SIGNING_SECRET]) expect(new Webhook(each).verify(body, headers).type).toBe("test");
  const retiring = { secret: SIGNING_SECRET, until: new Date(Date.now() - 1).toISOString() };
  await send({ ...hook.input, secret, retiring }, "msg_1", { type: "test", at: retiring.until, url: hook.url });
  expect(() => new Webhook(SIGNING_SECRET).verify(hook.posts[1].body, hook.posts[1].headers)).toThrow();
});

test("only admins manage destinations, bad input names its field, and changes are logged", async () => {
  const [hook, mail] = [await desk.addWebhook(), await desk.addMail()];
  const others = { ...desk.network, roles: ["reviewer", "auditor"] };
  for (const service of [
    saveDestination,
    setPaused,
    removeDestination,
    testDestination,
    listDestinations,
    listDeliveries,
  ]) {
    await refused(service(desk.gate, others, hook.input), "role admin");
  }
  for (const url of ["ftp://127.0.0.1/", "127.0.0.1/x", `${hook.url} ${hook.url}`]) {
    await refused(desk.save({ ...hook.input, url }), "url:");
  }
  await refused(desk.save({ ...hook.input, secret: "whsec_c2hvcnQ=" }), "secret:");
  await refused(desk.save({ ...hook.input, name: mail.input.name }), "already");
  await refused(desk.save({ ...mail.input, host: "localhost:25" }), "host:");
  await refused(desk.save({ ...mail.input, to: ["a@example.com\r\nRCPT TO:<b@example.com>"] }), "to.0:");

  await desk.save({ ...hook.input, url: "", secret: "", groups: ["network"] });
  await desk.save({ ...hook.input, url: `${hook.url}/other` });
  for (const paused of [true, false]) await setPaused(desk.gate, OPERATOR, { id: hook.id, paused });
  await removeDestination(desk.gate, OPERATOR, hook);
  expect((await desk.instance.entries()).filter((entry) => entry.destination_id === hook.id)).toMatchObject([
    { type: "destination_added", channel: "webhook", groups: [] },
    { type: "destination_changed", groups: ["network"], retargeted: false },
    { type: "destination_changed", retargeted: true },
    ...["paused", "resumed", "removed"].map((verb) => ({ type: `destination_${verb}` })),
  ]);
});

test("a destination whose groups were edited by SQL gets nothing", async () => {
  const hook = await desk.addWebhook({ groups: ["network"] });
  await desk.instance.tamper("UPDATE notification_destinations SET groups = '{}'");
  await desk.ask();
  await desk.settled(hook, "edited in the database");
  expect(hook.posts).toEqual([]);
});

test("secrets are in no table or listing, and outlive a key rotation and a restore", async () => {
  const { gate } = desk;
  const [hook, mail] = [await desk.addWebhook(), await desk.addMail()];
  await rotateKeys(gate, OPERATOR, { kinds: ["signing", "encryption"] });
  expect([await tried(hook), await tried(mail)]).toEqual(["Answered 200.", "Accepted."]);

  let backup = "";
  for await (const { text } of takeBackup(gate, OPERATOR)) backup += text;
  const visible =
    backup + JSON.stringify([await listDestinations(gate, OPERATOR), await listDeliveries(gate, OPERATOR)]);
  for (const secret of ["secret-path", SIGNING_SECRET, SMTP_LOGIN.password]) {
    for (const encoding of ["utf8", "hex"]) expect(visible).not.toContain(Buffer.from(secret).toString(encoding));
  }

  const storage = await createStorage();
  const path = join(storage.folder, "backup.gz");
  await pipeline([backup], createGzip(), createWriteStream(path));
  await restoreBackup(readSettings(storage.env), { path });
  const restored = await startInstance({ storage, ownsStorage: true });
  onTestFinished(() => restored.stop());
  for (const each of [hook, mail]) expect((await testDestination(restored.gate, OPERATOR, each)).delivered).toBe(true);
  expect(new Webhook(SIGNING_SECRET).verify(hook.posts[1].body, hook.posts[1].headers).type).toBe("test");
});
