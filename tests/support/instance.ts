import { readSettings } from "@/lib/server/config";
import { serve } from "@/lib/server/serve";
import { OPERATOR } from "@/lib/server/services/actor";
import { addAgent } from "@/lib/server/services/agents/add-agent";
import { vote } from "@/lib/server/services/approvals/vote";
import { importCatalog } from "@/lib/server/services/catalog/import-catalog";
import { addUser } from "@/lib/server/services/people/add-user";
import { publishPolicy } from "@/lib/server/services/policy/publish-policy";
import { agentClient } from "./agent";
import { CATALOG, PASSWORD, POLICY } from "./samples";
import { createStorage } from "./storage";

/**
 * A real server in this process, without the console, so that a test can call services as well as HTTP and the CLI.
 * Given `storage`, it opens that as it is; otherwise it makes its own and loads the sample catalog and policy.
 */
export async function startInstance({ storage: given, ownsStorage = !given, catalog = CATALOG, policy = POLICY } = {}) {
  const storage = given ?? (await createStorage());
  const { gate, stop } = await serve(readSettings(storage.env), { host: "127.0.0.1", port: 0, withConsole: false });
  let agents = 0;
  const instance = {
    gate,
    storage,
    url: gate.publicUrl,
    publish: (text) => publishPolicy(gate, OPERATOR, { file: { name: "policy.yml", text }, acceptFindings: true }),
    importCatalog: (text) => importCatalog(gate, OPERATOR, { files: [{ name: "catalog.yml", text }] }),
    async addAgent(name = `agent-${++agents}`) {
      return { name, ...agentClient(gate.publicUrl, (await addAgent(gate, OPERATOR, { name })).apiKey) };
    },
    async addUser(email, roles = ["reviewer"], groups = []) {
      await addUser(gate, OPERATOR, { email, roles, groups, password: PASSWORD });
      return { kind: "user", email, roles, groups };
    },
    approve: (person, { id, intention_hash }) =>
      vote(gate, person, { id, intentionHash: intention_hash, verdict: "approve" }),
    reject: (person, { id, intention_hash }, reason = "Not now.") =>
      vote(gate, person, { id, intentionHash: intention_hash, verdict: "reject", reason }),
    /** Every entry of the log, parsed. */
    async entries() {
      const batches = await gate.db.logBatch.findMany({ select: { entries: true }, orderBy: { firstIndex: "asc" } });
      return batches.flatMap(({ entries }) => entries.trimEnd().split("\n")).map((line) => JSON.parse(line));
    },
    /** Runs SQL as the database's owner could, with the triggers off. */
    tamper: (sql, ...values) =>
      gate.db.$transaction(async (db) => {
        await db.$executeRawUnsafe("SET LOCAL session_replication_role = replica");
        return db.$executeRawUnsafe(sql, ...values);
      }),
    async stop({ keepStorage = false } = {}) {
      await stop();
      if (ownsStorage && !keepStorage) await storage.remove();
      ownsStorage = false;
    },
  };
  if (!given) {
    await instance.importCatalog(catalog);
    await instance.publish(policy);
  }
  return instance;
}
