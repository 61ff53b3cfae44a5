import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { hashApiKey } from "@/lib/server/services/agents/authenticate";
import { listEntries } from "@/lib/server/services/audit/list-entries";
import { readEntryStory } from "@/lib/server/services/audit/read-entry";
import { readReport } from "@/lib/server/services/audit/read-report";
import { searchArguments } from "@/lib/server/services/audit/search-arguments";
import { addFeedToken, listFeedTokens, revokeFeedToken } from "@/lib/server/services/feed/tokens";
import { startInstance } from "../support/instance";

const person = (role) => ({ kind: "user", email: `${role}@example.com`, roles: [role], groups: [] });
const auditor = person("auditor");
let instance, gate, agent;

beforeAll(async () => {
  instance = await startInstance();
  ({ gate } = instance);
  agent = await instance.addAgent();
});
afterAll(() => instance.stop());

const list = async (args) => (await agent.decide({ capability: "fw.list", args })).body.log_index;

async function search(input) {
  const events = [];
  for await (const event of searchArguments(gate, auditor, { filter: {}, ...input })) events.push(event);
  return { ...events.at(-1), events, found: events.flatMap(({ entries }) => entries.map(({ index }) => index)) };
}

describe("searching arguments", () => {
  test("matches values at any depth, whatever their case, and never names", async () => {
    const nested = await list({ targets: [{ host: 'Wéb "one"\\a' }], port: 8443 });
    const longer = await list({ port: 84431 });
    expect((await search({ value: 'WÉB "ONE"\\' })).found).toEqual([nested]);
    expect((await search({ value: "8443" })).found).toEqual([longer, nested]);
    expect((await search({ value: " 8443 ", isWhole: true })).found).toEqual([nested]);
    expect((await search({ value: "targets" })).found).toEqual([]);
    expect(await search({ value: "8443", filter: { outcome: "block" } })).toMatchObject({ found: [], next: null });
    await expect(searchArguments(gate, person("admin"), { filter: {}, value: "a" }).next()).rejects.toThrow("auditor");
  });

  test("reports progress, and finds each match once across pages", async () => {
    const wanted = [];
    for (let round = 0; round < 30; round++) {
      const indexes = await Promise.all(
        Array.from({ length: 40 }, (_, at) => list({ tag: at < 2 ? "needle" : "hay" })),
      );
      wanted.push(...indexes.slice(0, 2));
    }
    const first = await search({ value: "needle" });
    const second = await search({ value: "needle", before: first.next });
    expect([...first.found, ...second.found]).toEqual(wanted.sort((left, right) => right - left));
    expect(second.next).toBeNull();
    const { events, done, total } = await search({ value: "absent" });
    expect(events[0].done).toBeLessThan(total);
    expect(done).toBe(total);
  });
});

test("a request shows its steps however many refusals its agent piles up, and the report counts them", async () => {
  const ban = { capability: "fw.ban", args: { ip: "203.0.113.9" } };
  const { body } = await agent.decide(ban);
  await instance.approve(await instance.addUser("rita@example.com"), body.approval);
  for (let count = 0; count < 30; count++) await agent.consume(body.approval.id, { ...ban, args: { ip: "x" } });
  await agent.consume(body.approval.id, ban);
  const typesOf = ({ entries }) => entries.map(({ text }) => JSON.parse(text).type);
  const story = await readEntryStory(gate, auditor, { index: String(body.log_index) });
  expect(typesOf(story)).toEqual(["decision", "vote", ...Array(25).fill("consumption_refused"), "approval_consumed"]);
  expect(story.hasMoreRefusals).toBe(true);

  const entries = await instance.entries();
  const report = await readReport(gate, auditor, {
    from: entries[0].at.slice(0, 10),
    to: entries.at(-1).at.slice(0, 10),
  });
  const allowed = entries.filter(({ record }) => record?.decision === "allow").length;
  expect(report.decisions).toContainEqual({ outcome: "allow", count: allowed });
  expect(report.others).toMatchObject({ vote: 1, consumption_refused: 30 });
  expect(typesOf(report)).toEqual(["policy_published", "decision", "vote"]);
  expect(await readReport(gate, auditor, { from: "2001-01-01", to: "2001-01-31" })).toMatchObject({ entries: [] });
});

describe("the feed", () => {
  async function get(token, path = "/api/feed") {
    const response = await fetch(instance.url + path, { headers: { authorization: `Bearer ${token}` } });
    return { status: response.status, ...(await response.json()) };
  }

  test("gives every entry once, in order, and goes on from its cursor", async () => {
    const { token } = await addFeedToken(gate, auditor, { name: "siem" });
    const events = [];
    let page = { cursor: "0", has_more: true };
    while (page.has_more) {
      page = await get(token, `/api/feed?limit=450&cursor=${page.cursor}`);
      events.push(...page.events);
    }
    expect(events).toEqual((await instance.entries()).map((entry, index) => ({ index, ...entry })));
    expect(await get(token, `/api/feed?cursor=${page.cursor}`)).toMatchObject({ events: [], cursor: page.cursor });
    const sequence = await list({});
    const { events: ocsf } = await get(token, `/api/feed?format=ocsf&cursor=${page.cursor}`);
    expect(ocsf).toMatchObject([{ class_uid: 6003, metadata: { sequence } }]);

    for (const cursor of ["99999", "3-0123456789abcdef"]) {
      expect((await get(token, `/api/feed?cursor=${cursor}`)).code).toBe("conflict");
    }
    for (const query of ["limit=1001", "cursor=-1", "format=xml", "curser=5"]) {
      expect((await get(token, `/api/feed?${query}`)).status).toBe(400);
    }
  });

  test("takes no other key, and its token opens no other route", async () => {
    const { token } = await addFeedToken(gate, auditor, { name: "narrow" });
    expect((await get(agent.apiKey)).status).toBe(401);
    expect((await get(token, `/api/v1/approvals/apr_${"0".repeat(32)}`)).status).toBe(401);
    await expect(addFeedToken(gate, person("admin"), { name: "admins" })).rejects.toThrow("auditor");
  });

  test("refuses a token that was planted, or put back after its revocation", async () => {
    const { token } = await addFeedToken(gate, auditor, { name: "old" });
    const row = await gate.db.feedToken.findFirstOrThrow({ where: { name: "old" } });
    expect(Object.values(row).join()).not.toContain(token);
    await gate.db.feedToken.create({ data: { ...row, id: "planted", hash: hashApiKey("chosen") } });
    expect((await get("chosen")).status).toBe(401);

    expect((await get(token)).status).toBe(200);
    await revokeFeedToken(gate, person("admin"), { id: row.id });
    await gate.db.feedToken.create({ data: row });
    expect((await get(token)).status).toBe(401);
    const invalid = (await listFeedTokens(gate, auditor)).filter(({ isValid }) => !isValid);
    expect(invalid.map(({ id }) => id).sort()).toEqual([row.id, "planted"].sort());
  });
});

test("damage to some entries leaves the others listed with their proofs", async () => {
  const indexes = [];
  for (let count = 0; count < 5; count++) indexes.push(await list({ zone: "dmz" }));
  const [hidden, scrambled] = indexes;
  await instance.tamper("DELETE FROM log_entries WHERE index = $1", hidden);
  await instance.tamper("UPDATE log_batches SET attachments = attachments || 'x' WHERE first_index = $1", scrambled);
  const shown = async (index) =>
    (await listEntries(gate, auditor, { filter: {} })).entries.find((entry) => entry.index === index);
  expect(await shown(hidden)).toMatchObject({ attachment: { state: "present" } });
  expect(await shown(scrambled)).toMatchObject({ attachment: { state: "unreadable" } });
  expect(await search({ value: "dmz" })).toMatchObject({ found: indexes.slice(2).reverse(), unreadable: 1 });

  const removed = indexes.slice(2).find((index) => index % 2 === 0);
  await instance.tamper("DELETE FROM log_batches WHERE first_index = $1", removed);
  expect(await shown(removed)).toMatchObject({ text: "", recordDigest: null });
  expect(await shown(removed + 1)).toMatchObject({ text: expect.stringContaining("fw.list"), proof: null });
});
