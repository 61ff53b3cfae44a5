import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { actions } from "../../e2e/surface-found";
import { agentClient } from "../support/agent";
import { install } from "../support/installation";
import { keepDeciding } from "../support/log-check";
import { METRICS_ENV, scrape } from "../support/metrics";
import { standIn } from "../support/stand-in";
import { onPostgres, POSTGRES_URL } from "../support/storage";

const MARKER = "zq7marker";
let installation;

beforeAll(async () => {
  // Opening an approval for a port now fails in the database, whose error quotes the row.
  const refusePorts = "ALTER TABLE approvals ADD CHECK (capability <> 'fw.open_port')";
  installation = await install({ prepare: (instance) => instance.tamper(refusePorts) });
});
afterAll(() => installation.remove());

async function run(options) {
  const running = await installation.run(options);
  onTestFinished(() => running.server.stop());
  return running;
}

test("metrics need their own token, and count what happened under labels that no caller chooses", async () => {
  const receiver = await standIn("", ({ response }) => response.writeHead(500).end());
  const failingJob = { COUNTERSIGN_CHECKPOINT_URL: receiver.url, COUNTERSIGN_CHECKPOINT_EVERY: "1s" };
  const { server, agent } = await run({ env: { ...METRICS_ENV, ...failingJob } });
  for (const headers of [{}, { authorization: `Bearer ${agent.apiKey}` }]) {
    expect((await fetch(`${server.url}/metrics`, { headers })).status).toBe(401);
  }
  const before = await scrape(server.url);
  await keepDeciding([agent], { capability: "fw.list" }, { most: 50 }).finished;
  for (const capability of ["fw.reload", "fw.wipe", MARKER]) await agent.decide({ capability });
  const ban = () => agent.decide({ capability: "fw.ban", args: { ip: MARKER } }, { "idempotency-key": "k" });
  await ban().then(ban);
  await agent.decide("{");

  const failures = 'job_failures_total{job_name="send the checkpoint"}';
  await expect.poll(async () => (await scrape(server.url))[failures], { timeout: 20_000 }).toBeGreaterThan(0);
  const after = await scrape(server.url);
  expect(after).toMatchObject({
    'decisions_total{decision="allow"}': 50,
    'decisions_total{decision="warn"}': 1,
    'decisions_total{decision="block"}': 2,
    'decisions_total{decision="require_approval"}': 1,
    'refusals_total{code="unauthorized"}': 2,
    'refusals_total{code="malformed_json"}': 1,
    'log_waiting{kind="decisions"}': 0,
    log_batch_entries_sum: 54,
    log_commit_seconds_count: after.log_batch_entries_count,
    log_entries: before.log_entries + 54,
    approvals_pending: 1,
    alarms_open: 0,
    database_up: 1,
  });
  for (const name of ["log_commit_seconds_sum", "approvals_oldest_pending_seconds", "process_resident_memory_bytes"]) {
    expect(after[name], name).toBeGreaterThan(0);
  }
  expect(Object.keys(after).join()).not.toMatch(new RegExp(`${MARKER}|agent-1|fw\\.`));
});

test("all that the server prints is its greeting or a log line, and no error path lets a value in", async () => {
  const { server, agent } = await run({ args: [], env: { COUNTERSIGN_COLOUR: MARKER } });
  const statuses = await Promise.all(
    [
      agent.decide({ capability: "fw.open_port", args: { port: MARKER }, rationale: MARKER }),
      agent.decide(`{"capability": ${MARKER}}`),
      agent.decide({ capability: "fw.list", [MARKER]: MARKER }),
      agent.approval(MARKER),
      agentClient(server.url, MARKER).decide({ capability: "fw.list" }),
      fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${MARKER}` } }),
    ].map(async (answer) => (await answer).status),
  );
  expect(statuses).toEqual([500, 400, 400, 404, 401, 401]);

  const { id } = actions.find(({ name }) => name === "signInAction");
  const post = (action, body) =>
    fetch(`${server.url}/login`, { method: "POST", headers: { origin: server.url, "next-action": action }, body });
  for (const answer of [
    post(id, `[${MARKER}`),
    post(id, `[{"password":"${MARKER}"}]`),
    post(MARKER, "[]"),
    fetch(`${server.url}/approvals/%E0${MARKER}`),
    fetch(`${server.url}/join?token=${MARKER}`, { headers: { rsc: "1", "next-router-state-tree": MARKER } }),
  ]) {
    await (await answer).arrayBuffer();
  }
  await server.stop();

  const { stdout, stderr } = server.output;
  expect(stdout).toMatch(
    /^Countersign is ready at \S+\n {2}Database: .*\n {2}Keys: .*\n {2}Checkpoints: .*\n\nCreate the first .*\n.*\n$/,
  );
  expect(stderr).not.toMatch(new RegExp(`${MARKER}|${agent.apiKey}|token=`));
  const lines = stderr
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  for (const line of [
    { level: "warn", name: "COUNTERSIGN_COLOUR" },
    { level: "error", err: expect.objectContaining({ code: "23514" }) },
    { msg: "A library reported a fault", err: expect.objectContaining({ type: "SyntaxError" }) },
    { level: "info", msg: "Stopped", time: expect.stringMatching(/^\d{4}-.*Z$/) },
  ]) {
    expect(lines).toContainEqual(expect.objectContaining(line));
  }
});

test.runIf(POSTGRES_URL)("without its database it is alive and can be scraped, but is not ready", async () => {
  const { server } = await run({ env: METRICS_ENV });
  const name = new URL(installation.storage.env.DATABASE_URL).pathname.slice(1);
  const allow = (isOpen) => onPostgres(POSTGRES_URL, `ALTER DATABASE ${name} ALLOW_CONNECTIONS ${isOpen}`);
  const probes = () =>
    Promise.all(["livez", "healthz", "readyz"].map(async (path) => (await fetch(`${server.url}/${path}`)).status));
  await allow(false);
  await onPostgres(POSTGRES_URL, "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = $1", [
    name,
  ]);
  expect(await probes()).toEqual([200, 503, 503]);
  const metrics = await scrape(server.url);
  expect([metrics.database_up, metrics.log_entries, metrics.log_compromised]).toEqual([0, undefined, 0]);
  await allow(true);
  await expect.poll(probes, { timeout: 20_000 }).toEqual([200, 200, 200]);
});
