import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { KEPT_DELIVERIES } from "@/lib/contracts/notifications";
import { deliverNotifications } from "@/lib/server/jobs/notifications";
import { OPERATOR } from "@/lib/server/services/actor";
import { reroute } from "@/lib/server/services/approvals/remark";
import { claim } from "@/lib/server/services/notifications/claim";
import { setPaused, testDestination } from "@/lib/server/services/notifications/manage-destination";
import { awaitNews } from "@/lib/server/services/notifications/news";
import { purgeOutbox } from "@/lib/server/services/notifications/outbox";
import { startInstance } from "../support/instance";
import { BAN, eventually, useNotifications } from "../support/notifications";
import { SIGNING_SECRET } from "../support/receivers";
import { POSTGRES_URL } from "../support/storage";

const WIPE = { capability: "fw.wipe", args: {} };
const desk = useNotifications();
const typesAt = ({ posts }) => posts.map(({ json }) => json.type);
const answering = (status, headers) => (response) => response.writeHead(status, headers).end();
const pauseOf = async (hook) => ((await desk.row(hook)).dueAt - Date.now()) / 1000;

test("only a request for approval enters the outbox, and neither commits without the other", async () => {
  const { gate, agent, instance } = desk;
  for (const capability of ["fw.list", "fw.reload", "fw.unruled"]) await agent.decide({ capability, args: {} });
  expect(await gate.db.notificationOutbox.count()).toBe(0);

  await instance.tamper("ALTER TABLE notification_outbox ADD CONSTRAINT never CHECK (false)");
  expect((await agent.decide(BAN)).status).toBeGreaterThanOrEqual(500);
  await instance.tamper("ALTER TABLE notification_outbox DROP CONSTRAINT never");
  expect(await gate.db.approval.count()).toBe(0);

  const [decided, waiting] = [await desk.ask(), await desk.ask()];
  await instance.approve(desk.network, decided);
  await purgeOutbox(gate.db);
  expect(await gate.db.notificationOutbox.findMany()).toMatchObject([{ approvalId: waiting.id, groups: ["*"] }]);
});

test("the first of 1,000 requests goes out at once, and the rest as one digest", { timeout: 240_000 }, async () => {
  const hook = await desk.addWebhook({ quietSeconds: 3600 });
  const agents = [];
  for (let count = 0; count < 10; count++) agents.push(await desk.instance.addAgent());
  const first = await desk.ask();
  await desk.settled(hook, "200");
  expect(hook.posts[0].json.data.approval_id).toBe(first.id);
  await Promise.all(
    agents.map(async (agent) => {
      for (let count = 0; count < 100; count++) await agent.decide(BAN);
    }),
  );
  await desk.skipPause(hook);
  await eventually(() => typesAt(hook)).toEqual(["approval.requested", "approval.digest"]);
  expect(hook.posts[1].json.data).toMatchObject({ count: 1000, url: `${desk.instance.url}/approvals` });
  expect(hook.posts[1].json.data.kinds.map(({ count }) => count)).toEqual([100, 100, 100, 100, 100]);
});

test("each group hears when it is its turn", async () => {
  const [network, security] = await Promise.all(
    ["network", "security"].map((group) => desk.addWebhook({ groups: [group], quietSeconds: 1 })),
  );
  const approval = await desk.ask(WIPE);
  await eventually(() => typesAt(network)).toEqual(["approval.requested"]);
  await reroute(desk.gate, desk.network, { id: approval.id, group: "security", text: "A private note." });
  await eventually(() => typesAt(security)).toEqual(["approval.rerouted"]);
  expect(security.posts[0].body).not.toContain("private");
  await desk.instance.approve(desk.security, approval);
  await eventually(() => typesAt(network)).toEqual(["approval.requested", "approval.returned"]);
  await desk.ask({ capability: "fw.open_port", args: { port: 22 } });
  await eventually(() => typesAt(security)).toEqual(["approval.rerouted", "approval.escalated"]);
  await desk.ask();
  await eventually(() => security.posts[2]?.json.data.groups).toEqual(["*"]);
});

test("a failed message is tried again with its id and body, and Retry-After is honoured", async () => {
  const hook = await desk.addWebhook();
  hook.answer = answering(500);
  await desk.ask();
  await desk.settled(hook, "500");
  hook.answer = answering(429, { "retry-after": "600" });
  await desk.settled(hook, "429");
  expect(await pauseOf(hook)).toBeGreaterThan(570);
  hook.answer = answering(204);
  await desk.skipPause(hook);
  await desk.settled(hook, "204");
  expect(await desk.history(hook)).toMatchObject([{ state: "delivered", attempts: hook.posts.length }]);
  expect(new Set(hook.posts.map(({ headers, body }) => headers["webhook-id"] + body)).size).toBe(1);
  expect(hook.posts[0].headers["webhook-timestamp"]).not.toBe(hook.posts.at(-1).headers["webhook-timestamp"]);
  for (const { body, headers } of hook.posts) new Webhook(SIGNING_SECRET).verify(body, headers);
});

test("a message is dropped once its request is decided, and does not hold up the next", async () => {
  const hook = await desk.addWebhook();
  hook.answer = answering(503, { "retry-after": "600" });
  const stale = await desk.ask();
  await desk.settled(hook, "503");
  await desk.instance.reject(desk.network, stale);
  const fresh = await desk.ask();
  hook.answer = answering(200);
  await desk.skipPause(hook);
  await desk.settled(hook, "200");
  expect(hook.posts.map(({ json }) => json.data.approval_id)).toEqual([stale.id, fresh.id]);
  expect((await desk.history(hook)).map(({ state }) => state)).toEqual(["delivered", "dropped"]);
});

test("410 pauses the destination until an admin resumes it", async () => {
  const hook = await desk.addWebhook();
  hook.answer = answering(410);
  await desk.ask();
  await desk.settled(hook, "410");
  const paused = { type: "destination_paused", actor: "system", cause: "gone", destination_id: hook.id };
  expect(await desk.instance.entries()).toContainEqual(expect.objectContaining(paused));
  await desk.skipPause(hook);
  expect(await claim(desk.gate, hook.id)).toBeUndefined();
  hook.answer = answering(200);
  await setPaused(desk.gate, OPERATOR, { id: hook.id, paused: false });
  await desk.settled(hook, "200");
});

test("a silent receiver holds up nothing, several senders send once, and a lapsed lease is taken over", async () => {
  const stopping = new AbortController();
  const senders = [1, 2, 3].map(() => deliverNotifications(desk.gate, stopping.signal));
  onTestFinished(() => (stopping.abort(), Promise.all(senders).then(() => {})));
  const [silent, healthy] = [await desk.addWebhook(), await desk.addWebhook()];
  silent.answer = () => {};
  await desk.ask();
  await desk.settled(healthy, "200");
  await eventually(() => silent.posts.length).toBe(1);
  expect((await desk.agent.decide({ capability: "fw.list", args: {} })).body.decision).toBe("allow");
  expect(await claim(desk.gate, silent.id)).toBeUndefined();

  silent.answer = answering(200);
  await desk.gate.db.notificationDestination.update({ where: { id: silent.id }, data: { leasedUntil: new Date(0) } });
  await desk.settled(silent, "200");
  expect([healthy.posts.length, silent.posts.length]).toEqual([1, 2]);
  expect(silent.posts[1].headers["webhook-id"]).toBe(silent.posts[0].headers["webhook-id"]);
});

test.runIf(POSTGRES_URL)("two instances announce every request exactly once between them", async () => {
  const second = await startInstance({ storage: desk.instance.storage });
  onTestFinished(() => second.stop());
  const hooks = await Promise.all([1, 2, 3, 4].map(() => desk.addWebhook({ quietSeconds: 1 })));
  const agents = [await desk.instance.addAgent("here"), await second.addAgent("there")];
  for (let count = 0; count < 40; count++) await Promise.all(agents.map((agent) => agent.decide(BAN)));
  const announced = ({ posts }) => posts.reduce((sum, { json }) => sum + (json.data.count ?? 1), 0);
  await eventually(() => hooks.map(announced)).toEqual([80, 80, 80, 80]);
});

test("the history is bounded", async () => {
  const hook = await desk.addWebhook();
  for (let count = 0; count < KEPT_DELIVERIES + 3; count++) await testDestination(desk.gate, OPERATOR, hook);
  expect(await desk.gate.db.notificationDelivery.count()).toBe(KEPT_DELIVERIES);
  expect((await desk.history(hook))[0].id).toBe(hook.posts.at(-1).headers["webhook-id"]);
});

test("a browser hears of its reviewer's requests only", async () => {
  const leaving = new AbortController();
  const news = (person, cursor) => awaitNews(desk.gate, person, cursor, leaving.signal);
  const { cursor } = await news(desk.network, undefined);
  const [forNetwork, forSecurity] = [news(desk.network, cursor), news(desk.security, cursor)];
  const { id } = await desk.ask(WIPE);
  expect((await forNetwork).wording).toMatchObject({
    title: "Approval needed: fw.wipe",
    url: expect.stringContaining(id),
  });
  leaving.abort();
  expect((await forSecurity).wording).toBeUndefined();
  expect((await news(desk.security, cursor)).wording).toBeUndefined();
  await expect(news({ ...desk.network, roles: ["admin"] }, cursor)).rejects.toMatchObject({ code: "forbidden" });
});
