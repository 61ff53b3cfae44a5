import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { listRuns } from "@/lib/server/services/runs/list-runs";
import { startRun } from "@/lib/server/services/runs/start-run";
import { agentClient } from "../support/agent";
import { startInstance } from "../support/instance";
import { ADDRESS, BAN, coordinator, DONE, LIST, useLoop } from "../support/loop";
import { cli, spawnServer } from "../support/process";
import { createStorage, POSTGRES_URL } from "../support/storage";

const loop = useLoop();
const agentAt = (url) => ({ name: loop.agent.name, ...coordinator(agentClient(url, loop.agent.apiKey)) });

async function reopen(storage = loop.storage) {
  loop.instance = await startInstance({ storage });
  loop.agent = agentAt(loop.instance.url);
}

it("never runs a step again after a crash between consumption and the tool's answer", async () => {
  const run = await loop.suspend();
  await loop.approve(run);
  await loop.instance.stop();
  const server = await spawnServer(loop.storage.env, { args: ["--no-console"] });
  loop.tool.answer = () => server.stop("SIGKILL");
  await expect(agentAt(server.url).resume(run)).rejects.toThrow();
  await server.stop("SIGKILL");

  await reopen();
  // Spares the test the wait for the lease to run out.
  await loop.instance.tamper("UPDATE runs SET leased_until = leased_until - interval '20 seconds'");
  await vi.waitFor(() => loop.expectEnded(run.run_id, "failed", "abandoned"), 5000);
  expect((await loop.read(run.run_id)).steps.map(({ state }) => state)).toEqual(["succeeded", "outcome_unknown"]);
  const { runs } = await listRuns(loop.instance.gate, loop.auditor);
  expect(runs.find(({ id }) => id === run.run_id)).toMatchObject({ status: "failed", code: "outcome_unknown" });
  expect(await loop.agent.resume(run)).toMatchObject({
    status: "failed",
    results: [{}, { status: "outcome_unknown" }],
  });
  expect(loop.ran()).toEqual(["fw.list", "fw.ban"]);
});

it("lets a call finish as the server stops, starts no other, and resumes waiting runs after the restart", async () => {
  const waiting = await loop.suspend();
  const starter = await loop.instance.addUser("starter@example.com", ["admin"]);
  const { id } = await startRun(loop.instance.gate, starter, { agent: loop.agent.name, request: `Ban ${ADDRESS}` });
  await vi.waitFor(async () => expect((await loop.row(id)).status).toBe("suspended"), 5000);

  let stopped;
  loop.model.script = [LIST];
  loop.tool.answer = (response) => {
    stopped = loop.instance.stop();
    setTimeout(() => response.end("1"), 200);
  };
  const cut = await loop.agent.execute();
  expect(cut).toMatchObject({ status: "failed", results: [{ status: "succeeded", result: 1 }] });
  await stopped;

  await reopen();
  await loop.expectEnded(cut.run_id, "failed", "aborted");
  loop.model.script = [LIST, BAN, DONE];
  loop.tool.answer = (response) => response.end("2");
  await loop.approve(waiting);
  expect(await loop.agent.resume(waiting)).toMatchObject({
    status: "completed",
    results: [{}, { args: { ip: ADDRESS } }],
  });
  await loop.instance.approve(loop.reviewer, (await loop.agent.approval((await loop.row(id)).approvalId)).body);
  await vi.waitFor(() => loop.expectEnded(id, "completed"), 5000);
});

it("keeps the lease of a slow run, and starts no call for one that was taken for dead", async () => {
  const { gate } = loop.instance;
  let answer;
  loop.model.script = () => new Promise((resolve) => (answer = resolve));
  const running = loop.agent.execute();
  await vi.waitFor(() => expect(answer).toBeDefined(), 5000);
  const { id, leasedUntil } = await gate.db.run.findFirst({ where: { status: "running" } });
  await vi.waitFor(async () => expect((await loop.row(id)).leasedUntil > leasedUntil).toBe(true), 8000);

  await gate.db.run.update({ where: { id }, data: { status: "failed", endedAt: new Date(), leasedUntil: null } });
  await gate.runs.renewLeases(gate.db);
  answer(LIST);
  expect(await running).toMatchObject({ status: "failed", results: [] });
  expect(loop.ran()).toEqual([]);
});

it.runIf(POSTGRES_URL)("runs a step once when two instances race to resume it", async () => {
  const run = await loop.suspend();
  const second = await startInstance({ storage: loop.storage });
  onTestFinished(() => second.stop());
  await loop.approve(run);
  const agents = [loop.agent, agentAt(second.url)];
  const answers = await Promise.all(Array.from({ length: 10 }, (_, at) => agents[at % 2].resume(run)));
  expect(answers.filter(({ status }) => status === "completed")).toHaveLength(1);

  const moved = await loop.suspend();
  await loop.approve(moved);
  expect((await agents[1].resume(moved)).status).toBe("completed");
  expect(loop.ran()).toEqual(["fw.list", "fw.ban", "fw.list", "fw.ban"]);
});

it("restores runs and executors from a backup, and ends the runs that were waiting", async () => {
  const run = await loop.suspend();
  const path = join(loop.storage.folder, "backup.age");
  const passphrase = { COUNTERSIGN_BACKUP_PASSPHRASE: "a passphrase for the test" };
  expect(await cli(["backup", "--out", path], { env: { ...loop.storage.env, ...passphrase } })).toMatchObject({
    code: 0,
  });
  const storage = await createStorage();
  Object.assign(storage.env, loop.model.env);
  expect(await cli(["restore", path], { env: { ...storage.env, ...passphrase } })).toMatchObject({ code: 0 });
  expect(await cli(["unfreeze", "--all"], { env: storage.env })).toMatchObject({ code: 0 });
  await loop.instance.stop();
  await loop.storage.remove();
  await reopen((loop.storage = storage));
  expect(await loop.agent.resume(run)).toMatchObject({ status: "denied", code: "restored", results: run.results });
  await loop.suspend();
});
