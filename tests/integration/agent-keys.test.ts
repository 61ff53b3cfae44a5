import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { followDatabaseClock } from "@/lib/server/db/clock";
import { OPERATOR } from "@/lib/server/services/actor";
import { addAgent } from "@/lib/server/services/agents/add-agent";
import { authenticateAgent } from "@/lib/server/services/agents/authenticate";
import { writeLastUses } from "@/lib/server/services/agents/last-use";
import { listAgents } from "@/lib/server/services/agents/list-agents";
import { rotateAgentKey } from "@/lib/server/services/agents/rotate-agent-key";
import { decide } from "@/lib/server/services/decisions/decide";
import { agentClient } from "../support/agent";
import { codeOf } from "../support/governance";
import { startInstance } from "../support/instance";
import { cli } from "../support/process";

const HOUR = 3_600_000;
const REQUEST = { capability: "fw.list" };

let instance, gate;
beforeAll(async () => ({ gate } = instance = await startInstance()));
afterAll(() => instance.stop());
afterEach(() => vi.restoreAllMocks());

const ask = ({ apiKey }) => agentClient(instance.url, apiKey).decide(REQUEST);
const statuses = (...keys) => Promise.all(keys.map(async (key) => (await ask(key)).status));
const keysOf = async (name) => (await listAgents(gate, OPERATOR)).find((agent) => agent.name === name).keys;
const travelTo = (time) => vi.spyOn(Date, "now").mockReturnValue(time);

test("a key stops at its expiry, also for a request that was already admitted, and says why", async () => {
  const key = await addAgent(gate, OPERATOR, { name: "brief", expiresIn: "1h" });
  const admitted = await authenticateAgent(gate, key.apiKey);
  travelTo(Date.parse(key.expiresAt) - 1);
  expect(await statuses(key)).toEqual([200]);
  travelTo(Date.parse(key.expiresAt));
  expect(await ask(key)).toMatchObject({ status: 401, body: { detail: expect.stringContaining(key.expiresAt) } });
  expect(await codeOf(decide(gate, admitted, REQUEST))).toBe("unauthorized");
  expect(await keysOf("brief")).toMatchObject([{ status: "expired" }]);
});

test("a key lasts a year unless told otherwise, and a time without a clear unit is refused", async () => {
  const { expiresAt } = await addAgent(gate, OPERATOR, { name: "usual" });
  expect(Math.round((Date.parse(expiresAt) - Date.now()) / (24 * HOUR))).toBe(365);
  expect((await addAgent(gate, OPERATOR, { name: "lasting", expiresIn: "never" })).expiresAt).toBeNull();
  for (const expiresIn of ["6m", "90", "0d", "-1d"]) {
    expect(await codeOf(addAgent(gate, OPERATOR, { name: "odd", expiresIn }))).toBe("invalid_request");
  }
});

test("rotating overlaps the keys, lengthens none, and with no overlap revokes", async () => {
  const name = "rotating";
  const first = await addAgent(gate, OPERATOR, { name, expiresIn: "never" });
  const second = await rotateAgentKey(gate, OPERATOR, { name, overlap: "1h" });
  const third = await rotateAgentKey(gate, OPERATOR, { name, overlap: "7d" });
  expect(await statuses(first, second, third)).toEqual([200, 200, 200]);
  travelTo(Date.now() + 2 * HOUR);
  expect(await statuses(first, second, third)).toEqual([401, 200, 200]);
  vi.restoreAllMocks();
  const { stdout, stderr } = await cli(["agent", "rotate", name, "--overlap", "0s"], { env: instance.storage.env });
  expect(stderr).toBe("");
  expect(await statuses(first, second, third, { apiKey: stdout.trim() })).toEqual([401, 401, 401, 200]);
});

test("each key's last use is written by the job", async () => {
  const old = await addAgent(gate, OPERATOR, { name: "busy" });
  await rotateAgentKey(gate, OPERATOR, { name: "busy" });
  const before = Date.now();
  await ask(old);
  await writeLastUses(gate);
  const [used, unused] = await keysOf("busy");
  expect(Date.parse(used.lastUsedAt)).toBeGreaterThanOrEqual(before);
  expect(unused.lastUsedAt).toBeNull();
});

test("a key's listed status follows the database's clock, as its expiry does", async ({ onTestFinished }) => {
  const key = await addAgent(gate, OPERATOR, { name: "skewed", expiresIn: "1h" });
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 2 * HOUR, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers() && followDatabaseClock(gate.db));
  await followDatabaseClock(gate.db);
  expect(await statuses(key)).toEqual([200]);
  expect(await keysOf("skewed")).toMatchObject([{ status: "expiring" }]);
});

test("an expiry lifted by SQL is never loaded", async () => {
  await instance.tamper("UPDATE agent_keys SET expires_at = NULL WHERE agent = 'brief'");
  expect(await codeOf(addAgent(gate, OPERATOR, { name: "next" }))).toBe("log_compromised");
});
