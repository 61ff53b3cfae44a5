import { afterAll, beforeAll, expect, test } from "vitest";
import { withPushed } from "@/lib/approval/queue";
import { QUEUE_PAGE_SIZE } from "@/lib/contracts/approvals";
import { queueFilterSchema } from "@/lib/contracts/queue";
import { listQueue, neighboursOf } from "@/lib/server/services/approvals/list-queue";
import { watchQueue } from "@/lib/server/services/approvals/queue-feed";
import { reroute } from "@/lib/server/services/approvals/remark";
import { startInstance } from "../support/instance";

const BAN = { capability: "fw.ban", args: { ip: "203.0.113.9", token: "hunter2" } };
const PORT = { capability: "fw.open_port", args: { port: 22 } };

let instance, gate, agents, network, finance;
let unwatch;
const serializers = [];
/** The rows that the console of `viewer` has been sent. */
function getPushedRows(viewer) {
  const messages = serializers.map((serialize) => JSON.parse(serialize(viewer)).approvals ?? { items: [] });
  return new Map(messages.flatMap(({ items, asOf }) => items.map((item) => [item.id, { item, asOf }])));
}
beforeAll(async () => {
  ({ gate } = instance = await startInstance());
  agents = [await instance.addAgent("one"), await instance.addAgent("two"), await instance.addAgent("three")];
  network = await instance.addUser("net@example.com", ["reviewer"], ["network"]);
  finance = await instance.addUser("fin@example.com", ["reviewer"], ["finance"]);
  unwatch = watchQueue(gate, (serialize) => serializers.push(serialize));
});
afterAll(() => {
  unwatch();
  return instance.stop();
});

const ask = async (agent, intention) => (await agent.decide(intention)).body.approval;

test("a page kept current by push equals the page read afresh, under every filter", async () => {
  const [early, voted] = [await ask(agents[0], BAN), await ask(agents[0], PORT)];
  const filters = [
    {},
    { mine: "1" },
    { agent: "two" },
    { capability: "fw.ban" },
    { rule: "ports" },
    { state: "all" },
    { state: "rejected" },
  ];
  const views = await Promise.all(
    filters.flatMap((given) =>
      [network, finance].map(async (viewer) => ({
        viewer,
        filter: queueFilterSchema.parse(given),
        page: await listQueue(gate, viewer, given),
      })),
    ),
  );
  await instance.reject(finance, early);
  await instance.approve(network, voted);
  await reroute(gate, network, { id: (await ask(agents[1], BAN)).id, group: "finance", text: "Yours." });
  await ask(agents[1], PORT);
  const last = await ask(agents[0], BAN);
  await expect.poll(() => getPushedRows(network).has(last.id)).toBe(true);

  const sizes = [];
  for (const { viewer, filter, page } of views) {
    const { items } = await listQueue(gate, viewer, filter);
    expect(withPushed(page, getPushedRows(viewer), filter, viewer).items).toEqual(items);
    sizes.push(items.length);
  }
  expect(sizes).toEqual([4, 4, 2, 2, 2, 2, 2, 2, 2, 2, 5, 5, 1, 1]);
  expect(JSON.stringify([...getPushedRows(network)])).not.toContain("hunter2");
});

test("pages neither overlap nor skip, whether read or pushed, and neighbours follow their order", async () => {
  const filter = queueFilterSchema.parse({});
  const before = await listQueue(gate, network);
  const opened = await Promise.all(agents.flatMap((agent) => Array.from({ length: 70 }, () => ask(agent, BAN))));
  await expect
    .poll(() => [...getPushedRows(network).keys()], { timeout: 20_000 })
    .toEqual(expect.arrayContaining(opened.map(({ id }) => id)));
  const first = await listQueue(gate, network);
  const second = await listQueue(gate, network, { after: first.next });
  expect(withPushed(before, getPushedRows(network), filter, network)).toEqual({ items: first.items, next: first.next });
  expect(first.items).toHaveLength(QUEUE_PAGE_SIZE);
  expect(new Set([...first.items, ...second.items].map(({ id }) => id)).size).toBe(first.pendingCount);
  const request = { ...second.items[0], decideBy: second.items[0].deadline };
  expect(await neighboursOf(gate, network, request, filter)).toEqual({
    previous: first.items.at(-1).id,
    next: second.items[1].id,
  });
});
