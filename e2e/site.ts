import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { agentClient } from "../tests/support/agent";
import { cli, spawnServer } from "../tests/support/process";
import { CATALOG, PASSWORD, POLICY } from "../tests/support/samples";
import { createStorage, onPostgres } from "../tests/support/storage";

/** The built product in a process of its own, on a free port and a scratch folder. `empty` skips the samples. */
export async function startSite({ empty = false, env = {}, port = 0 } = {}) {
  const storage = await createStorage();
  const settings = { ...storage.env, ...env };
  let server = await spawnServer(settings, { port });
  let count = 0;

  async function run(args, input = "") {
    const { code, stdout, stderr } = await cli(args, { env: settings, input });
    if (code !== 0) throw new Error(`countersign ${args.join(" ")} exited with ${code}: ${stderr}`);
    return stdout.trim();
  }

  function file(name, text) {
    writeFileSync(join(storage.folder, name), text);
    return join(storage.folder, name);
  }

  const url = port ? `http://localhost:${port}` : server.url;
  const site = {
    url,
    storage,
    setupLink: server.setupLink,
    /** Runs the command line against this site and resolves to what it printed. */
    run,
    importCatalog: (text) => run(["catalog", "import", file("catalog.yml", text)]),
    publish: (text) => run(["policy", "publish", file("policy.yml", text), "--accept-findings"]),
    async addAgent(name = `agent-${++count}`) {
      return { name, ...agentClient(url, await run(["agent", "add", name])) };
    },
    async addUser(roles, groups = [], email = `${roles[0]}-${++count}@example.com`) {
      const flags = [...roles.flatMap((role) => ["--role", role]), ...groups.flatMap((group) => ["--group", group])];
      await run(["user", "add", email, ...flags, "--password-stdin"], PASSWORD);
      return email;
    },
    /** Stops the server, runs `meanwhile`, and starts it again on the same port. */
    async restart(meanwhile = async () => {}) {
      await server.stop();
      try {
        await meanwhile();
      } finally {
        server = await spawnServer(settings, { port: Number(new URL(url).port) });
      }
    },
    /** Runs SQL as the database's owner could. The embedded database needs the server stopped: see `restart`. */
    async sql(text) {
      if (settings.DATABASE_URL) return onPostgres(settings.DATABASE_URL, text);
      const database = await PGlite.create(join(storage.dataDir, "db"));
      return database.query(text).finally(() => database.close());
    },
    /** Every entry of the log, as an export gives it. */
    async entries() {
      const folder = join(storage.folder, `export-${++count}`);
      await run(["export", "--out", folder]);
      return readFileSync(join(folder, "entries.jsonl"), "utf8")
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line));
    },
    async stop() {
      await server.stop();
      await storage.remove();
    },
  };
  if (!empty) {
    await site.importCatalog(CATALOG);
    await site.publish(POLICY);
  }
  return site;
}
