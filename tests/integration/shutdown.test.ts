import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { json } from "node:stream/consumers";
import pg from "pg";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { install, wholeLogOf } from "../support/installation";
import { expectAllLogged, keepDeciding } from "../support/log-check";
import { POSTGRES_URL } from "../support/storage";

const LIST = { capability: "fw.list" };
const BAN = { capability: "fw.ban", args: { ip: "x" } };
let installation;

beforeAll(async () => void (installation = await install()));
afterAll(() => installation.remove());

const until = (condition) => expect.poll(condition, { timeout: 30_000, interval: 10 }).toBe(true);
const statusOf = (url) =>
  fetch(url).then(
    ({ status }) => status,
    () => "closed",
  );

/** A request whose headers the server has seen, and whose body it is waiting for. */
async function beginDecision(server) {
  const headers = { authorization: `Bearer ${installation.apiKey}`, expect: "100-continue" };
  const upload = request(`${server.url}/api/v1/decisions`, { method: "POST", headers }).on("error", () => {});
  await once(upload, "continue");
  return upload;
}

test("a stop under load answers all that it commits, ends long polls, and waits for no silent connection", async () => {
  const { server, agent } = await installation.run({ env: { COUNTERSIGN_STOP_TIMEOUT: "40s" } });
  const asked = await agent.decide(BAN);
  const waiting = agent.approval(asked.body.approval.id, 55);
  const upload = await beginDecision(server);
  await once(
    connect(Number(new URL(server.url).port), "127.0.0.1").on("error", () => {}),
    "connect",
  );
  const load = keepDeciding([agent], LIST, { connections: 32 });
  await until(() => load.answers.length >= 300);

  const stopped = server.stop();
  expect((await waiting).body.state).toBe("pending");
  const answers = await load.finished;
  const [late] = await once(upload.end(JSON.stringify(LIST)), "response");
  answers.push(asked, { status: late.statusCode, body: await json(late) });
  expect(await stopped).toBe(0);
  expect(server.output.stderr).not.toContain("cut off");

  const entries = await wholeLogOf(installation);
  expect(answers.filter(({ status }) => status !== 200)).toEqual([]);
  expectAllLogged(answers, entries);
  expect(entries.filter(({ type }) => type === "decision")).toHaveLength(answers.length);
});

test("during the delay it is not ready but still decides; then a stalled request is cut off", async () => {
  const env = { COUNTERSIGN_STOP_DELAY: "3s", COUNTERSIGN_STOP_TIMEOUT: "1s" };
  const { server, agent } = await installation.run({ env });
  const probes = () => Promise.all(["livez", "healthz", "readyz"].map((name) => statusOf(`${server.url}/${name}`)));
  expect(await probes()).toEqual([200, 200, 200]);
  await beginDecision(server);

  const stopped = server.stop("SIGINT");
  await until(() => server.output.stderr.includes("Stopping"));
  process.kill(server.pid, "SIGINT");
  const [statuses, { status, headers }] = await Promise.all([probes(), agent.decide(LIST)]);
  expect([statuses, status, headers.get("connection")]).toEqual([[200, 200, 503], 200, "close"]);
  expect(await stopped).toBe(0);
  expect(server.output.stderr).toContain("cut off");
});

test.runIf(POSTGRES_URL)("a database that hangs cannot keep the process past its deadline", async () => {
  const { server, agent } = await installation.run({ env: { COUNTERSIGN_STOP_TIMEOUT: "1s" } });
  const holder = new pg.Client(installation.storage.env.DATABASE_URL);
  await holder.connect();
  onTestFinished(() => holder.end());
  await holder.query("BEGIN; SELECT FROM log_head FOR UPDATE");
  const stuck = agent.decide(LIST).catch(() => "no answer");
  await until(
    async () =>
      (await holder.query("SELECT FROM pg_locks WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid))")).rowCount > 0,
  );
  expect([await server.stop(), await stuck]).toEqual([1, "no answer"]);
  expect(server.output.stderr).toContain("did not stop in time");
});
