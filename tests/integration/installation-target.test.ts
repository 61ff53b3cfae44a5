// Which installation a command acts on, and which commands may create one.
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { freePort } from "@/scripts/scratch-postgres";
import { startInstance } from "../support/instance";
import { cli } from "../support/process";
import { POLICY } from "../support/samples";
import { createStorage, onPostgres, POSTGRES_URL } from "../support/storage";

let server, home, policyPath;
beforeAll(async () => {
  server = await startInstance();
  home = join(server.storage.folder, "home");
  mkdirSync(home);
  policyPath = join(server.storage.folder, "policy.yml");
  writeFileSync(policyPath, POLICY);
});
afterAll(() => server.stop());

/** Runs a command as on a machine with no installation, and expects a refusal that leaves the home directory empty. */
async function expectRefusal(args, settings, message) {
  const unset = { COUNTERSIGN_DATA_DIR: "", COUNTERSIGN_URL: "", DATABASE_URL: "", XDG_STATE_HOME: "" };
  const env = { ...unset, HOME: home, COUNTERSIGN_BACKUP_PASSPHRASE: "a passphrase", ...settings };
  expect(await cli(args, { env })).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
  expect(readdirSync(home)).toEqual([]);
}

const listFrozen = async ({ gate }) => [...(await gate.log.configuration()).frozen];

test("no command creates an installation in the default directory", async () => {
  await expectRefusal(["freeze", "--all"], {}, /no installation in .*\.countersign.*countersign serve/);
  await expectRefusal(["agent", "add", "bot"], {}, /no installation/);
});

test("only a set-up command creates one in a named directory", async () => {
  const settings = { COUNTERSIGN_DATA_DIR: join(home, "data") };
  await expectRefusal(["agent", "revoke", "bot"], settings, /no installation/);
  await expectRefusal(["backup", "--out", join(home, "new/directory/backup")], settings, /no installation/);
});

test("nor does a set-up command, if COUNTERSIGN_URL names a server elsewhere", async () => {
  const settings = { COUNTERSIGN_URL: server.url, COUNTERSIGN_DATA_DIR: join(home, "data") };
  await expectRefusal(["policy", "publish", policyPath], settings, /COUNTERSIGN_URL names the server at/);
});

test("nor beside the key file of a log in another database", async () => {
  const { keysFile } = server.gate.settings;
  const settings = {
    COUNTERSIGN_DATA_DIR: join(home, "data"),
    COUNTERSIGN_KEYS_FILE: keysFile,
    COUNTERSIGN_CHECKPOINT_FILE: join(
      server.storage.dataDir,
      readdirSync(server.storage.dataDir).find((name) => name.endsWith(".txt")),
    ),
  };
  await expectRefusal(["agent", "add", "bot"], settings, /belongs to a log in another database/);
});

test.skipIf(POSTGRES_URL)("a running copy is not taken for the server of version 0.1.0 that has its keys", async () => {
  const keySet = await (await fetch(`${server.url}/.well-known/jwks.json`)).text();
  await using released = createServer(({ url }, response) =>
    url.endsWith("jwks.json") ? response.end(keySet) : response.writeHead(404).end(),
  );
  await once(released.listen(0, "127.0.0.1"), "listening");
  const settings = { ...server.storage.env, COUNTERSIGN_URL: `http://127.0.0.1:${released.address().port}` };
  await expectRefusal(["freeze", "--all"], settings, /does not use/);
  expect(await listFrozen(server)).toEqual([]);
});

test("a command acts only on the installation that COUNTERSIGN_URL names", async () => {
  const storage = await createStorage();
  onTestFinished(storage.remove);
  const runFreeze = ({ env }, url) => cli(["freeze", "--all"], { env: { ...env, COUNTERSIGN_URL: url } });

  expect(await runFreeze(storage, "")).toMatchObject({ code: 2, stderr: expect.stringMatching(/no installation/) });
  expect(existsSync(join(storage.dataDir, "keys.json"))).toBe(false);
  if (POSTGRES_URL) expect(await onPostgres(storage.env.DATABASE_URL, "TABLE pg_stat_user_tables")).toEqual([]);

  const other = await startInstance({ storage });
  const refusal = { code: 2, stderr: expect.stringMatching(/Nothing was done.*does not use/) };
  expect(await runFreeze(storage, server.url)).toMatchObject(refusal);
  expect(await listFrozen(other)).toEqual([]);
  await other.stop();
  expect(await runFreeze(storage, server.url)).toMatchObject(refusal);

  const unreachable = await runFreeze(storage, `http://127.0.0.1:${await freePort()}`);
  expect(unreachable).toEqual({
    code: 0,
    stdout: "Froze all agents.\n",
    stderr: expect.stringMatching(/^No Countersign server answers at COUNTERSIGN_URL/),
  });
  expect(await listFrozen(server)).toEqual([]);
  expect(await runFreeze(server.storage, server.url)).toEqual({ code: 0, stdout: "Froze all agents.\n", stderr: "" });
  expect(await listFrozen(server)).toHaveLength(1);
});
