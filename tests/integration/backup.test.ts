import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { Decrypter, generateIdentity, identityToRecipient } from "age-encryption";
import { afterAll, beforeAll, expect, test } from "vitest";
import { readSettings } from "@/lib/server/config";
import { load } from "@/lib/server/db/load";
import { openDatabase } from "@/lib/server/gate";
import { OPERATOR } from "@/lib/server/services/actor";
import { addAgent } from "@/lib/server/services/agents/add-agent";
import { listAlarms } from "@/lib/server/services/alarms/open-alarms";
import { unlockBackup } from "@/lib/server/services/backup/encryption";
import { backupLines, backupPages, verifyBackup } from "@/lib/server/services/backup/format";
import { restoreBackup } from "@/lib/server/services/backup/restore-backup";
import { takeBackup } from "@/lib/server/services/backup/take-backup";
import { rotateKeys } from "@/lib/server/services/keys/rotate-key";
import { agentClient } from "../support/agent";
import { BAN, erase, inspect } from "../support/custody";
import { evidenceCommands, SECRET_ADDRESS, tellStory } from "../support/evidence";
import { startInstance } from "../support/instance";
import { keepDeciding } from "../support/log-check";
import { cli } from "../support/process";
import { createStorage, POSTGRES_URL } from "../support/storage";

const cleanUp = [];
const identity = await generateIdentity();
/** `backup` and `early` are decrypted, as version 0.1.0 wrote them. `encrypted` is the file of `backup`. */
let source, story, open, encrypted, backup, commands, early, earlyAgent;

async function emptyStorage(options) {
  const storage = await createStorage(options);
  cleanUp.push(storage.remove);
  return storage;
}

async function started(storage) {
  const instance = await startInstance({ storage });
  cleanUp.push(instance.stop);
  return instance;
}

const restore = (storage, path, options) => restoreBackup(readSettings(storage.env), { path, ...options });

function fileOf(bytes) {
  const path = commands.freshPath();
  writeFileSync(path, bytes);
  return path;
}

/** Returns the paths of an encrypted backup and of its plaintext. */
async function writeBackup(env) {
  const path = commands.freshPath();
  const args = ["backup", "--out", path, "--recipient", await identityToRecipient(identity)];
  expect(await cli(args, { env })).toMatchObject({ code: 0, stderr: "" });
  const decrypter = new Decrypter();
  decrypter.addIdentity(identity);
  return [path, fileOf(await decrypter.decrypt(readFileSync(path)))];
}

/** A well-formed backup that differs from the real one. */
async function rewritten(changeHeader, changePage, path = backup) {
  async function* pages() {
    for await (const page of backupPages({ path })) yield* changePage(page);
  }
  let text = "";
  for await (const line of backupLines(changeHeader(await verifyBackup({ path })), pages())) text += line;
  return fileOf(gzipSync(text));
}

async function expectUntouched(storage) {
  const settings = readSettings(storage.env);
  const { pool, close } = await openDatabase(settings);
  const { rows } = await pool.query("SELECT relname FROM pg_stat_user_tables").finally(close);
  expect([rows, existsSync(settings.keysFile)]).toEqual([[], false]);
}

beforeAll(async () => {
  source = await startInstance();
  cleanUp.push(source.stop);
  commands = await evidenceCommands(source.storage);
  // The first schema has no place for a key's expiry.
  const { apiKey } = await addAgent(source.gate, OPERATOR, { name: "early", expiresIn: "never" });
  earlyAgent = agentClient(source.url, apiKey);
  await earlyAgent.decide({ capability: "fw.list" });
  [, early] = await writeBackup(source.storage.env);
  await erase(source.gate);
  story = await tellStory(source);
  await rotateKeys(source.gate, OPERATOR, { kinds: ["signing", "encryption"] });
  open = (await story.agent.decide(BAN, { "idempotency-key": "once" })).body.approval;
  await source.approve(story.reviewer, open);
  const times = { createdAt: new Date(), expiresAt: new Date(Date.now() + 3_600_000) };
  await source.gate.db.session.create({
    data: { id: "s1", email: story.reviewer.email, userAgent: '\\ \n\t"é', ...times },
  });
  await keepDeciding([story.agent], { capability: "fw.list", args: { text: "x".repeat(2000) } }, { most: 600 })
    .finished;

  const traffic = keepDeciding([story.agent], { capability: "fw.list" }, { connections: 2 });
  [encrypted, backup] = await writeBackup(source.storage.env);
  await traffic.stop();
});
afterAll(async () => {
  for (const step of cleanUp.reverse()) await step();
});

test("a backup is its owner's alone and replaces no file", async () => {
  expect(statSync(encrypted).mode & 0o777).toBe(0o600);
  expect(gunzipSync(readFileSync(backup)).includes(SECRET_ADDRESS)).toBe(false);
  const again = await commands.run("backup", "--out", encrypted, "--recipient", await identityToRecipient(identity));
  expect(again).toMatchObject({ code: 2, stderr: expect.stringMatching(/already exists/) });
});

test("a backup taken under load restores, verifies, and leaves nothing open", async () => {
  const storage = await emptyStorage();
  expect(await cli(["restore", encrypted, "--identity", fileOf(identity)], { env: storage.env })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/All agents are frozen.*check these first.*may have run/s),
    stderr: "",
  });
  const restored = await started(storage);
  const entries = await restored.entries();
  const size = entries.findIndex(({ type }) => type === "backup_restored");
  expect(entries.slice(0, size)).toEqual((await source.entries()).slice(0, size));
  expect(entries.slice(size + 1).map(({ type }) => type)).toEqual([
    "session_ended",
    "approval_cancelled",
    "frozen",
    "log_checked",
  ]);
  expect(await restored.gate.db.session.findFirst()).toMatchObject({
    userAgent: '\\ \n\t"é',
    endedAt: expect.any(Date),
  });

  const agent = agentClient(restored.url, story.agent.apiKey);
  expect((await agent.consume(open.id, BAN)).body.code).toBe("approval_cancelled");
  expect((await agent.decide(BAN, { "idempotency-key": "once" })).body.approval).toMatchObject({
    id: open.id,
    canonical_intention: open.canonical_intention,
  });
  const bundle = await (await evidenceCommands(storage)).exported("", "--intentions");
  expect(await commands.verify(bundle)).toMatchObject({ exit: 0 });
  await expect(restored.gate.db.$executeRaw`DELETE FROM log_entries`).rejects.toThrow(/append-only/);
  const structure = ({ gate }) => gate.db.$queryRaw`
    SELECT indexdef AS text FROM pg_indexes WHERE schemaname = 'public'
    UNION SELECT conname::text FROM pg_constraint WHERE contype = 'f' ORDER BY 1`;
  expect(await structure(restored)).toEqual(await structure(source));

  const later = fileOf((await source.gate.log.view()).head.checkpoint);
  expect(await cli(["check", "--since", later], { env: storage.env })).toMatchObject({ code: 1 });
  await restored.stop();
  await expect(restore(storage, backup)).rejects.toThrow(/never overwrites/);
});

test("what changes while a backup is being read stays out of it", async () => {
  const { approval } = (await story.agent.decide(BAN)).body;
  let text = "";
  for await (const piece of takeBackup(source.gate, OPERATOR)) {
    if (!text) {
      await source.approve(story.reviewer, approval);
      expect((await story.agent.consume(approval.id, BAN)).status).toBe(200);
      await source.addAgent("newcomer");
    }
    text += piece.text;
  }
  expect(text).not.toContain("newcomer");
  expect(await restore(await emptyStorage(), fileOf(gzipSync(text)))).toMatchObject({
    check: { faultCount: 0 },
    cancelled: 2,
  });
});

test("a damaged backup is refused and leaves nothing", async () => {
  const storage = await emptyStorage();
  const bytes = readFileSync(backup);
  const lines = gunzipSync(bytes)
    .toString()
    .split(/(?<=\n)/);
  for (const damaged of [
    bytes.subarray(0, -9),
    bytes.with(bytes.length >> 1, bytes[bytes.length >> 1] ^ 1),
    gzipSync(lines.slice(0, -1).join("")),
    gzipSync(lines.toSpliced(2, 1).join("")),
    gzipSync(`${lines.join("")}more`),
    Buffer.of(),
  ]) {
    await expect(restore(storage, fileOf(damaged))).rejects.toThrow(/is damaged/);
  }
  const ciphertext = readFileSync(encrypted);
  const identityFiles = new Map([["identity", identity]]);
  for (const damaged of [
    ciphertext.subarray(0, 40),
    ciphertext.subarray(0, -1),
    ciphertext.with(-100, ciphertext.at(-100) ^ 1),
    Buffer.concat([ciphertext, Buffer.of(0)]),
  ]) {
    const restoring = unlockBackup(fileOf(damaged), { identityFiles }).then((file) =>
      restore(storage, file.path, file),
    );
    await expect(restoring).rejects.toThrow(/is damaged/);
  }
  for (const other of ["plain text", gzipSync("plain text\n")]) {
    await expect(restore(storage, fileOf(other))).rejects.toThrow(/is not a backup/);
  }
  await expect(restore(storage, join(storage.folder, "absent"))).rejects.toThrow(/Cannot read/);
  const newer = await rewritten(
    (header) => ({ ...header, migrations: [...header.migrations, "9999_later"] }),
    (page) => [page],
  );
  await expect(restore(storage, newer)).rejects.toThrow(/newer version/);
  await expectUntouched(storage);
});

test("a backup whose log fails the check is restored only on request, with an alarm", async () => {
  const storage = await emptyStorage();
  const faulty = await rewritten(
    (header) => header,
    (page) => (page.table === "consumptions" ? [] : [page]),
  );
  const rehearsal = await cli(["restore", faulty, "--rehearse"], { env: storage.env });
  expect(rehearsal).toMatchObject({ code: 1, stdout: expect.stringMatching(/FAILED.*consumption_row_mismatch/s) });
  await expect(restore(storage, faulty)).rejects.toThrow(/Nothing was restored/);
  await expectUntouched(storage);
  expect(await restore(storage, faulty, { acceptFaults: true })).toMatchObject({ check: { faultCount: 1 } });
  expect(await listAlarms((await started(storage)).gate)).toHaveLength(1);
});

test("a backup from an older schema is migrated, and another program's table is passed over", async () => {
  const storage = await emptyStorage();
  const older = await rewritten(
    (header) => ({ ...header, migrations: header.migrations.slice(0, 1) }),
    (page) => [page, { table: "visitors", rows: "[{}]" }],
    early,
  );
  expect((await restore(storage, older)).passedOver).toContain("visitors");
  const { url, gate } = await started(storage);
  expect((await agentClient(url, earlyAgent.apiKey).decide({ capability: "fw.list" })).status).toBe(200);
  expect(await inspect(gate)).toMatchObject({ faults: [] });
});

test("no server starts on an interrupted restore, which can be run again", async () => {
  const storage = await emptyStorage();
  const { pool, close } = await openDatabase(readSettings(storage.env));
  await load(pool, (await verifyBackup({ path: backup })).migrations, backupPages({ path: backup })).finally(close);
  await expect(startInstance({ storage })).rejects.toThrow(/has not finished/);
  expect(await restore(storage, backup)).toMatchObject({ cancelled: 1 });
});

test("a restore to before a rotation prints the key that now verifies", async () => {
  const storage = await emptyStorage();
  storage.env.COUNTERSIGN_KEYS_FILE = commands.freshPath();
  copyFileSync(source.gate.settings.keysFile, storage.env.COUNTERSIGN_KEYS_FILE);
  const { stdout, stderr } = await cli(["restore", early], { env: storage.env });
  const { key } = await evidenceCommands(storage);
  expect(key).not.toBe(commands.key);
  expect(stdout).toContain(`verifier key: ${key}`);
  expect(stderr).toContain("The key file has changed.");
});

test("a restored database leaves alone a checkpoint file that may be another installation's", async () => {
  const { checkpoint } = (await source.gate.log.view()).head;
  const storage = await emptyStorage();
  storage.env.COUNTERSIGN_CHECKPOINT_FILE = fileOf(checkpoint);
  await restore(storage, early);
  await (await started(storage)).stop();
  expect(readFileSync(storage.env.COUNTERSIGN_CHECKPOINT_FILE, "utf8")).toBe(checkpoint);
});

test("a rehearsal uses no setting of the real installation, and deletes its copy", async () => {
  const [temporaryDirectory, unused] = [commands.freshPath(), commands.freshPath()];
  mkdirSync(temporaryDirectory);
  const env = {
    TMPDIR: temporaryDirectory,
    HOME: unused,
    DATABASE_URL: `postgresql://postgres@/real?host=${unused}`,
    COUNTERSIGN_DATA_DIR: join(unused, "data"),
    COUNTERSIGN_STATE_DIR: join(unused, "state"),
    COUNTERSIGN_KEYS_FILE: join(unused, "keys.json"),
    COUNTERSIGN_CHECKPOINT_FILE: join(unused, "checkpoint.txt"),
  };
  const { code, stdout, stderr } = await cli(["restore", encrypted, "--rehearse", "--identity", fileOf(identity)], {
    env,
  });
  expect({ code, stdout, stderr }).toEqual({
    code: 0,
    stdout: expect.stringMatching(/^OK: all \d+ entries/),
    stderr: "",
  });
  expect([readdirSync(temporaryDirectory), existsSync(unused)]).toEqual([[], false]);
});

test("another log's key file is never replaced", async () => {
  const storage = await emptyStorage();
  await (await startInstance({ storage })).stop();
  await expect(restore(storage, backup)).rejects.toThrow(/belongs to another log/);
});

test.runIf(POSTGRES_URL)("a backup moves to the embedded database, and from there to PostgreSQL", async () => {
  const embedded = await emptyStorage({ postgresUrl: "" });
  await restore(embedded, backup);
  const [, moving] = await writeBackup(embedded.env);
  const moved = { env: { ...embedded.env, DATABASE_URL: (await emptyStorage()).env.DATABASE_URL } };
  expect(await restore(moved, moving)).toMatchObject({ check: { faultCount: 0 }, evidencePaths: [] });
  const { url } = await started(moved);
  expect((await agentClient(url, story.agent.apiKey).approval(open.id)).body.canonical_intention).toContain(
    SECRET_ADDRESS,
  );
});
