import { readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "vitest";
import { createKeys } from "@/lib/server/keys";
import { agentClient } from "../support/agent";
import { install, wholeLogOf } from "../support/installation";
import { cli } from "../support/process";
import { createStorage, POSTGRES_URL } from "../support/storage";

const LIST = { capability: "fw.list" };
const cleanUps = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

async function installed() {
  const installation = await install();
  cleanUps.push(installation.remove);
  return installation;
}

describe("the key file", () => {
  test("is the owner's alone, and is never replaced silently", async () => {
    const { storage } = await installed();
    const path = join(storage.dataDir, "keys.json");
    expect(statSync(path).mode & 0o777).toBe(0o600);
    const refusal = async () => {
      const { code, stderr } = await cli(["serve", "--port", "0", "--no-console"], storage);
      expect(code).toBe(2);
      return stderr;
    };
    renameSync(path, `${path}.moved`);
    expect(await refusal()).toMatch(/keys\.json is missing, but the database already holds a log/);
    expect(statSync(path, { throwIfNoEntry: false })).toBeUndefined();
    await createKeys(path);
    expect(await refusal()).toMatch(/keys belong to another log/);
    writeFileSync(path, readFileSync(`${path}.moved`).subarray(0, 120));
    expect(await refusal()).toMatch(/keys\.json is damaged/);
    expect((await cli(["checkpoint"], { env: { ...storage.env, COUNTERSIGN_KEYS_FILE: `${path}.moved` } })).code).toBe(
      0,
    );
  });
});

describe.skipIf(POSTGRES_URL)("the embedded database", () => {
  /** Has the database's thread count its syncs in a file. */
  function watchSyncs({ folder }) {
    const [syncs, preload] = ["syncs", "preload.cjs"].map((name) => join(folder, name));
    writeFileSync(syncs, "");
    writeFileSync(
      preload,
      `const fs = require("node:fs");
      if (!require("node:worker_threads").isMainThread) {
        const { fsyncSync, writeSync } = fs;
        const counter = fs.openSync(${JSON.stringify(syncs)}, "a");
        fs.fsyncSync = (fd) => (fsyncSync(fd), writeSync(counter, "."));
        require("node:module").syncBuiltinESMExports();
      }`,
    );
    return { nodeArgs: ["--require", preload], syncCount: () => statSync(syncs).size };
  }

  test("syncs before each answer", async () => {
    const installation = await installed();
    const { nodeArgs, syncCount } = watchSyncs(installation.storage);
    const { agent } = await installation.run({ nodeArgs });
    for (let count = 0; count < 20; count++) {
      const before = syncCount();
      await agent.decide(LIST);
      expect(syncCount()).toBeGreaterThan(before);
    }
  });

  test("refuses a second server, and takes commands through the first", async () => {
    const installation = await installed();
    const { server } = await installation.run();
    const second = await cli(["serve", "--port", "0", "--no-console"], installation.storage);
    expect([second.code, second.stderr]).toEqual([2, expect.stringMatching(/Another server is already using/)]);
    const { stdout } = await cli(["agent", "add", "late"], installation.storage);
    expect((await agentClient(server.url, stdout.trim()).decide(LIST)).body.decision).toBe("allow");
  });

  test("is made on first use, even in a deep folder, and racing commands take turns", async () => {
    const { folder, env, remove } = await createStorage();
    cleanUps.push(remove);
    const storage = { env: { ...env, COUNTERSIGN_DATA_DIR: join(folder, "a long name ".repeat(10), "data") } };
    const results = await Promise.all(["a", "b", "c"].map((name) => cli(["agent", "add", name], storage)));
    expect(results.map(({ code }) => code)).toEqual([0, 0, 0]);
    const notice = `Created a new installation in ${storage.env.COUNTERSIGN_DATA_DIR}.\n`;
    expect(results.map(({ stderr }) => stderr).sort()).toEqual(["", "", notice]);
    expect(statSync(storage.env.COUNTERSIGN_DATA_DIR).mode & 0o777).toBe(0o700);
    expect((await wholeLogOf({ storage })).filter(({ type }) => type === "agent_added")).toHaveLength(3);
  });
});
