// What earlier versions stored. These files never change: a version that cannot open them needs a migration.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { readDraft } from "@/lib/server/services/drafts/read-draft";
import { listVaultPatterns } from "@/lib/server/services/loop-settings/patterns";
import { listDestinations } from "@/lib/server/services/notifications/list-destinations";
import { listPasskeyHolders } from "@/lib/server/services/passkeys/list";
import { readVersion } from "@/lib/server/services/policy/read-version";
import { readRun } from "@/lib/server/services/runs/read-run";
import { signIn } from "@/lib/server/services/sessions/sign-in";
import { agentClient } from "../support/agent";
import { inspect } from "../support/custody";
import { startInstance } from "../support/instance";
import { cli } from "../support/process";
import { createStorage, POSTGRES_URL, ROOT } from "../support/storage";

const STORED = join(ROOT, "tests/stored");
const versions = readdirSync(STORED).filter((name) => !name.endsWith(".ts"));

describe.each(versions)("written by %s", (version) => {
  const stored = (name) => join(STORED, version, name);
  const facts = JSON.parse(readFileSync(stored("facts.json"), "utf8"));

  async function succeeds(args, env = {}) {
    const { code, stdout, stderr } = await cli(args, { env });
    expect(code, stdout + stderr).toBe(0);
  }

  async function expectWhole(storage, { isRestored = false } = {}) {
    const { gate, url, stop } = await startInstance({ storage, ownsStorage: true });
    onTestFinished(() => stop());
    expect(await inspect(gate)).toMatchObject({ ok: true, faults: [] });

    const { email, password } = facts;
    await signIn(gate, { email, password, clientAddress: "::1", userAgent: "" });
    const admin = { kind: "user", email, roles: ["admin", "auditor"], groups: [] };
    expect(await listPasskeyHolders(gate, admin)).toEqual([{ email, count: 1 }]);
    expect((await readVersion(gate, admin)).source).toBe(facts.policy);
    const draft = await readDraft(gate, admin);
    expect(draft).toMatchObject({ source: facts.draft, authors: [draft.saved.by] });
    expect(await listDestinations(gate, admin)).toMatchObject([{ host: facts.hookHost, paused: "admin" }]);
    expect(await listVaultPatterns(gate, admin)).toMatchObject([{ name: "TICKET" }]);
    expect([...(await gate.log.configuration()).frozen]).toEqual(["halted"]);
    const feed = await fetch(`${url}/api/feed`, { headers: { authorization: `Bearer ${facts.feedToken}` } });
    expect(feed.status).toBe(isRestored ? 401 : 200);

    const agent = agentClient(url, facts.apiKey);
    expect((await agent.decide({ capability: "fw.list" })).body.decision).toBe("allow");
    expect((await agent.approval(facts.consumed.id)).body).toMatchObject({ ...facts.consumed, state: "consumed" });
    const { approval_id, run_id, results } = facts.suspended;
    const resumed = (await agent.call("POST", `/coordinator/resume/${approval_id}`)).body;
    expect(resumed).toMatchObject({ status: "denied", results });
    expect(JSON.stringify(await readRun(gate, admin, { id: run_id }))).toContain("Tidy up for T-1234.");

    const again = join(storage.folder, "again");
    await succeeds(["export", "--out", again, "--intentions"], storage.env);
    await succeeds(["verify", again, "--key", facts.key, "--since", stored("checkpoint")]);
    const intentions = readFileSync(stored("intentions.jsonl"), "utf8");
    expect(readFileSync(join(again, "intentions.jsonl"), "utf8").slice(0, intentions.length)).toBe(intentions);
  }

  test("the evidence bundle verifies", () => succeeds(["verify", stored("bundle.zip"), "--key", facts.key]));

  test("the backup is restored whole", async () => {
    const storage = await createStorage();
    await succeeds(["restore", stored("backup")], { ...storage.env, COUNTERSIGN_BACKUP_PASSPHRASE: facts.password });
    await succeeds(["unfreeze", "--all"], storage.env);
    await expectWhole(storage, { isRestored: true });
  });

  test.skipIf(POSTGRES_URL)("the embedded database's folder opens whole", async () => {
    const storage = await createStorage();
    rmSync(join(storage.dataDir, "db"), { recursive: true });
    const input = brotliDecompressSync(readFileSync(stored("data-folder.tar.br")));
    execFileSync("tar", ["-x", "-f", "-", "-C", storage.dataDir], { input });
    await expectWhole(storage);
  });
});
