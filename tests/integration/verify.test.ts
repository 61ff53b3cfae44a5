import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { checkpointPath } from "@/lib/server/services/checkpoints/kept-checkpoint";
import { openManifest, signManifest } from "@/lib/evidence/bundle/manifest";
import { parseCheckpoint, signCheckpoint } from "@/lib/evidence/checkpoint";
import { formatVerifierKey, parseVerifierKey } from "@/lib/evidence/note";
import { testSigner } from "@/lib/evidence/testing/signer";
import { digestOfBytes } from "@/lib/json/canonical";
import { agentClient } from "../support/agent";
import { evidenceCommands, readJsonLines, tellStory } from "../support/evidence";
import { startInstance } from "../support/instance";
import { cli } from "../support/process";
import { CATALOG, POLICY } from "../support/samples";
import { createStorage } from "../support/storage";

let storage, bundle, story, early, late, run, key, exported, verify, freshPath;

async function keepCheckpoint() {
  const path = freshPath(".txt");
  writeFileSync(path, (await run("checkpoint")).stdout);
  return path;
}

function copyWith(file, edit) {
  const path = freshPath();
  cpSync(bundle, path, { recursive: true });
  writeFileSync(join(path, file), edit(readFileSync(join(path, file), "utf8")));
  return path;
}

beforeAll(async () => {
  storage = await createStorage();
  const instance = await startInstance({ storage });
  ({ run, key, exported, verify, freshPath } = await evidenceCommands(storage));
  await (await instance.addAgent()).decide({ capability: "before.any_policy" });
  await instance.importCatalog(CATALOG);
  await instance.publish(POLICY);
  early = await keepCheckpoint();
  story = await tellStory(instance);
  late = await keepCheckpoint();
  await instance.stop();
  // From here on no server runs.
  bundle = await exported();
});
afterAll(() => storage.remove());

test("an export made with the server stopped verifies and extends earlier checkpoints", async () => {
  for (const since of [early, late]) {
    const { size } = parseCheckpoint(readFileSync(since, "utf8"));
    expect(await verify(bundle, "--since", since)).toMatchObject({ exit: 0, complete: true, since_size: size });
  }
  expect(readFileSync(join(bundle, "policies/0.json"), "utf8")).toBe('{"rules":[]}');
  expect((await cli(["verify", bundle, "--key", key])).stdout).toMatch(/^Verified: all \d+ entries/);
});

test("a filtered bundle says what it does not prove, and refuses to vouch for a checkpoint", async () => {
  const path = await exported(".zip", "--type", "vote");
  expect((await cli(["verify", path, "--key", key])).stdout).toMatch(/proves inclusion and not completeness/);
  expect(await verify(path, "--since", early)).toMatchObject({ exit: 2, ok: false, code: "since_needs_full_bundle" });
});

test("an edited entry is named by its line", async () => {
  const path = copyWith("entries.jsonl", (text) => text.replace('"verdict":"reject"', '"verdict":"approve"'));
  const line = readJsonLines(bundle, "entries.jsonl").findIndex(({ verdict }) => verdict === "reject") + 1;
  expect(await verify(path)).toMatchObject({ exit: 1, code: "entry_changed", file: "entries.jsonl", line });
  expect((await cli(["verify", path, "--key", key])).stdout).toContain(
    `FAILED (entry_changed) at entries.jsonl, line ${line}\n`,
  );
});

test("a bundle signed again with another key of the same name fails", async () => {
  const trusted = parseVerifierKey(key);
  const forger = testSigner("forger", trusted.name);
  const checkpoint = signCheckpoint(parseCheckpoint(readFileSync(join(bundle, "checkpoint"), "utf8")), forger);
  const path = copyWith("manifest", (note) => {
    const { manifest } = openManifest(note, trusted);
    manifest.files.find((file) => file.path === "checkpoint").digest = digestOfBytes(checkpoint);
    return signManifest(manifest, forger);
  });
  writeFileSync(join(path, "checkpoint"), checkpoint);
  expect(await verify(path)).toMatchObject({ exit: 1, code: "manifest_invalid" });
  expect(await verify(path, "--key", formatVerifierKey(forger.key))).toMatchObject({
    exit: 1,
    message: expect.stringMatching(/the log records/),
  });
});

test("a broken zip, an empty folder and a link never pass", async () => {
  const zip = readFileSync(await exported(".zip"));
  for (const bytes of [zip.subarray(0, -30), zip.with(200, zip[200] ^ 4), Buffer.of()]) {
    const path = freshPath(".zip");
    writeFileSync(path, bytes);
    expect(await verify(path)).toMatchObject({ exit: 1, ok: false });
  }
  const folder = freshPath();
  mkdirSync(folder);
  expect(await verify(folder)).toMatchObject({ exit: 1, message: "The bundle is empty." });
  symlinkSync(join(bundle, "manifest"), join(folder, "manifest"));
  expect(await verify(folder)).toMatchObject({ exit: 1, code: "file_unlisted" });
});

test("bad usage is told apart from a fault", async () => {
  expect(await verify(freshPath())).toEqual({ exit: 2, stderr: expect.stringMatching(/Cannot read/) });
  expect(await verify(bundle, "--since", freshPath())).toEqual({
    exit: 2,
    stderr: expect.stringMatching(/Cannot read/),
  });
  expect(await verify(bundle, "--key", "nonsense")).toEqual({ exit: 2, stderr: expect.stringMatching(/--key: /) });
  expect(await cli(["verify", bundle])).toMatchObject({ code: 2, stderr: expect.stringMatching(/--key/) });
});

test("a restored backup is found with a checkpoint kept earlier, even once the log has grown again", async () => {
  let instance = await startInstance({ storage });
  const [backup] = await instance.gate.db.$queryRaw`SELECT size::int, to_jsonb(log_head)::text AS head FROM log_head`;
  for (let count = 0; count < 3; count++) await instance.addAgent(`lost-${count}`);
  const kept = await keepCheckpoint();
  await instance.tamper(`DELETE FROM log_batches WHERE first_index >= ${backup.size}`);
  await instance.tamper(`DELETE FROM log_entries WHERE index >= ${backup.size}`);
  await instance.tamper("DELETE FROM agent_keys WHERE agent LIKE 'lost-%'");
  await instance.tamper("DELETE FROM log_head");
  await instance.tamper(
    "INSERT INTO log_head SELECT * FROM jsonb_populate_record(NULL::log_head, $1::text::jsonb)",
    backup.head,
  );
  await instance.stop();
  // Someone who owns the machine can take the server's own checkpoint files away too.
  rmSync(checkpointPath(instance.gate), { force: true });
  rmSync(storage.env.COUNTERSIGN_STATE_DIR, { recursive: true });

  instance = await startInstance({ storage });
  try {
    const restored = await exported();
    expect(await verify(restored)).toMatchObject({ exit: 0 });
    expect(await verify(restored, "--since", kept)).toMatchObject({ exit: 1, code: "log_rolled_back" });
    const agent = agentClient(instance.url, story.agent.apiKey);
    for (let count = 0; count < 8; count++) await agent.decide({ capability: "fw.list" });
    const regrown = await exported();
    expect(await verify(regrown, "--since", kept)).toMatchObject({ exit: 1, code: "log_rewritten" });
    expect(await verify(regrown, "--since", late)).toMatchObject({ exit: 0 });
  } finally {
    await instance.stop();
  }
});
