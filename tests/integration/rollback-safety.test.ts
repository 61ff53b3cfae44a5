// The state in which a restore or a rollback leaves an installation, and whose checkpoint files it writes.
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { signCheckpoint } from "@/lib/evidence/checkpoint";
import { readSettings } from "@/lib/server/config";
import { deliverNotifications } from "@/lib/server/jobs/notifications";
import { logger } from "@/lib/server/logger";
import { OPERATOR } from "@/lib/server/services/actor";
import { reviewApproval } from "@/lib/server/services/approvals/review";
import { findPendingRestore } from "@/lib/server/services/backup/pending-restore";
import { restoreBackup } from "@/lib/server/services/backup/restore-backup";
import { takeBackup } from "@/lib/server/services/backup/take-backup";
import { locateCheckpointFiles } from "@/lib/server/services/checkpoints/checkpoint-files";
import { checkpointPath } from "@/lib/server/services/checkpoints/kept-checkpoint";
import { sendCheckpoint } from "@/lib/server/services/checkpoints/send-checkpoint";
import { addFeedToken } from "@/lib/server/services/feed/tokens";
import { freeze, unfreeze } from "@/lib/server/services/freeze/freeze";
import { dueDestinations } from "@/lib/server/services/notifications/claim";
import { saveDestination } from "@/lib/server/services/notifications/save-destination";
import { agentClient } from "../support/agent";
import { BAN, inspect } from "../support/custody";
import { startInstance } from "../support/instance";
import { cli } from "../support/process";
import { SIGNING_SECRET } from "../support/receivers";
import { createStorage, POSTGRES_URL } from "../support/storage";

const POLICY = `
rules:
  - { id: bans, match: { capability: fw.ban }, effect: require_approval }
  - { id: wipes, match: { capability: fw.wipe }, effect: require_approval, approval: { ttl: 1 } }
`;

async function startSource() {
  const instance = await startInstance({ policy: POLICY });
  onTestFinished(instance.storage.remove);
  const stop = () => instance.stop({ keepStorage: true });
  onTestFinished(stop);
  const reviewer = await instance.addUser("reviewer@example.com", ["reviewer", "auditor"]);
  return { ...instance, stop, reviewer, agent: await instance.addAgent() };
}

async function reopen(env) {
  const instance = await startInstance({ storage: { env } });
  onTestFinished(() => instance.stop());
  return instance;
}

async function writeBackup({ gate, storage }) {
  const pieces = await Array.fromAsync(takeBackup(gate, OPERATOR), ({ text }) => text);
  const path = join(storage.folder, "backup");
  writeFileSync(path, gzipSync(pieces.join("")));
  return path;
}

/** Counts the requests to each path. */
async function startCounter() {
  const counts = {};
  const server = createServer(({ url }, response) => response.end(String((counts[url] = (counts[url] ?? 0) + 1))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, counts };
}

test("a restored copy starts frozen and silent, and never writes the real checkpoint files", async () => {
  const source = await startSource();
  const receiver = await startCounter();
  const { token } = await addFeedToken(source.gate, source.reviewer, { name: "siem" });
  const open = (await source.agent.decide(BAN)).body.approval;
  const overdue = (await source.agent.decide({ capability: "fw.wipe" })).body.approval;
  const path = await writeBackup(source);
  await source.approve(source.reviewer, open);
  expect((await source.agent.consume(open.id, BAN)).status).toBe(200);
  await source.stop();
  await vi.waitUntil(() => Date.now() > Date.parse(overdue.expires_at), { timeout: 5000 });

  // Only the database differs. An embedded one needs a directory of its own, so the files are named.
  const storage = await createStorage();
  onTestFinished(storage.remove);
  const env = {
    ...source.storage.env,
    ...(POSTGRES_URL ? { DATABASE_URL: storage.env.DATABASE_URL } : { COUNTERSIGN_DATA_DIR: storage.dataDir }),
    COUNTERSIGN_KEYS_FILE: source.gate.settings.keysFile,
    COUNTERSIGN_CHECKPOINT_FILE: checkpointPath(source.gate),
    COUNTERSIGN_CHECKPOINT_URL: `${receiver.url}/checkpoint`,
  };
  await restoreBackup(readSettings(env), { path });
  const copy = await reopen(env);
  const { gate } = copy;
  const agent = agentClient(copy.url, source.agent.apiKey);
  expect((await agent.decide(BAN)).body.record.reason_codes).toEqual(["frozen"]);
  expect((await fetch(`${copy.url}/api/feed`, { headers: { authorization: `Bearer ${token}` } })).status).toBe(401);
  for (const { id } of [open, overdue]) {
    expect((await agent.approval(id)).body.may_have_run).toBe(true);
    expect((await reviewApproval(gate, source.reviewer, { id })).mayHaveRun).toBe(true);
  }
  expect((await agent.consume(open.id, BAN)).body.detail).toMatch(/may have run/);

  // The outbox still has the rows of the closed approvals, so a destination whose cursor is before them is due.
  const hook = { name: "hook", channel: "webhook", url: `${receiver.url}/hook`, secret: SIGNING_SECRET };
  await saveDestination(gate, OPERATOR, hook);
  await copy.tamper("UPDATE notification_destinations SET cursor = 0");
  await deliverNotifications(gate, AbortSignal.timeout(50));
  await sendCheckpoint(gate, new AbortController().signal);
  expect([await dueDestinations(gate.db), receiver.counts]).toEqual([[expect.any(String)], {}]);

  const real = await reopen(source.storage.env);
  const refused = await cli(["unfreeze", "--all"], { env: { ...env, COUNTERSIGN_URL: real.url } });
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/does not use/) });
  await real.stop();
  const realFiles = await locateCheckpointFiles(real.gate);

  expect(await findPendingRestore(await gate.log.view())).toMatchObject({ takenAt: expect.any(String) });
  await unfreeze(gate, OPERATOR, {});
  await agent.decide(BAN);
  await sendCheckpoint(gate, new AbortController().signal);
  await expect.poll(() => Object.keys(receiver.counts).sort(), { timeout: 15_000 }).toEqual(["/checkpoint", "/hook"]);
  await freeze(gate, OPERATOR, {});
  expect(await findPendingRestore(await gate.log.view())).toBeUndefined();
  expect(await inspect(gate)).toMatchObject({ faults: [] });
  await copy.stop();
  for (const { path, saved } of realFiles) expect(readFileSync(path, "utf8")).toBe(saved.checkpoint);
});

test.skipIf(POSTGRES_URL)("an older copy of the data directory is noticed, and a moved directory is not", async () => {
  const source = await startSource();
  const { env, dataDir, folder } = source.storage;
  const { approval } = (await source.agent.decide(BAN)).body;
  await source.approve(source.reviewer, approval);
  const backupPath = await writeBackup(source);
  await source.stop();
  cpSync(dataDir, join(folder, "copy"), { recursive: true });

  const second = await reopen(env);
  await agentClient(second.url, source.agent.apiKey).consume(approval.id, BAN);
  // Saved before the answer, so a crash at this point would lose nothing.
  const [, { saved }] = await locateCheckpointFiles(second.gate);
  expect(saved.checkpoint).toBe((await second.gate.log.view()).head.checkpoint);
  await second.stop();

  const movedDir = join(folder, "moved");
  renameSync(dataDir, movedDir);
  const moved = await reopen({ ...env, COUNTERSIGN_DATA_DIR: movedDir });
  expect((await locateCheckpointFiles(moved.gate))[0].path).toMatch(/moved\/checkpoint-\w+\.txt$/);
  await moved.stop();

  renameSync(join(folder, "copy"), dataDir);
  await expect(reopen(env)).rejects.toThrow(/state\/checkpoint-.*rolled back.*accept-rollback/);
  expect(await cli(["check"], { env })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/checkpoint_mismatch/),
  });
  expect(await cli(["checkpoint", "accept-rollback"], { env })).toMatchObject({ code: 0 });
  const accepted = await reopen(env);
  const agent = agentClient(accepted.url, source.agent.apiKey);
  expect((await agent.consume(approval.id, BAN)).body.code).toBe("approval_cancelled");
  expect((await agent.decide(BAN)).body.record.reason_codes).toEqual(["frozen"]);
  expect(await findPendingRestore(await accepted.gate.log.view())).toMatchObject({ takenAt: null });
  await accepted.stop();

  // A restore in place needs no further command, and keeps the checkpoint that it replaces.
  rmSync(dataDir, { recursive: true });
  const empty = await createStorage();
  onTestFinished(empty.remove);
  renameSync(empty.dataDir, dataDir);
  const { evidencePaths } = await restoreBackup(readSettings(env), { path: backupPath });
  expect(evidencePaths).toEqual([expect.stringMatching(/state\/checkpoint-.*\.abandoned-/)]);
  await reopen(env);
});

test("a consumption gets no grant if its save finds a rollback, and gets one if the save only fails", async () => {
  const { gate, agent, approve, reviewer } = await startSource();
  async function consumeNewApproval() {
    const { approval } = (await agent.decide(BAN)).body;
    await approve(reviewer, approval);
    return agent.consume(approval.id, BAN);
  }
  const path = checkpointPath(gate);
  rmSync(path);
  mkdirSync(path);
  expect((await consumeNewApproval()).body).toMatchObject({ grant: expect.any(String) });

  // As saved by another instance, before the database lost its last entries.
  rmSync(path, { recursive: true });
  writeFileSync(path, signCheckpoint({ size: 1000, root: new Uint8Array(32) }, gate.keys.signer));
  expect(await consumeNewApproval()).toMatchObject({ status: 503, body: { code: "log_compromised" } });
});

test("a server runs without a writable state directory, and says so once", async () => {
  const storage = await createStorage();
  onTestFinished(storage.remove);
  writeFileSync(join(storage.folder, "file"), "");
  const warn = vi.spyOn(logger, "warn");
  const instance = await reopen({ ...storage.env, COUNTERSIGN_STATE_DIR: join(storage.folder, "file/state") });
  await instance.stop();
  expect(warn.mock.calls.map(([, message]) => message)).toEqual([expect.stringMatching(/Set COUNTERSIGN_STATE_DIR/)]);
  expect(readdirSync(storage.dataDir)).toContainEqual(expect.stringMatching(/^checkpoint-\w+\.txt$/));
});

test.runIf(POSTGRES_URL)("a database at a new address must continue the log", async () => {
  const source = await startSource();
  await source.stop();
  const empty = await createStorage();
  onTestFinished(empty.remove);
  await expect(reopen({ ...source.storage.env, DATABASE_URL: empty.env.DATABASE_URL })).rejects.toThrow(
    /wrong database/,
  );
});
