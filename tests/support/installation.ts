import { agentClient } from "./agent";
import { startInstance } from "./instance";
import { expectWholeLog } from "./log-check";
import { spawnServer } from "./process";
import { CATALOG, POLICY } from "./samples";
import { createStorage } from "./storage";

/** The verified entries of an installation whose servers have stopped. */
export async function wholeLogOf({ storage }) {
  const instance = await startInstance({ storage });
  return expectWholeLog(instance.gate).finally(instance.stop);
}

/** A stopped installation with the sample rules and one agent. `remove` also kills the servers that `run` started. */
export async function install({ place = () => {}, prepare = async () => {}, ...where } = {}) {
  const storage = await createStorage(where);
  place(storage);
  const instance = await startInstance({ storage });
  await instance.importCatalog(CATALOG);
  await instance.publish(POLICY);
  const { apiKey } = await instance.addAgent();
  await prepare(instance);
  await instance.stop();
  const servers = [];
  return {
    storage,
    apiKey,
    /** Starts a server in a process of its own. */
    async run({ env = {}, args = ["--no-console"], nodeArgs = [] } = {}) {
      const server = await spawnServer({ ...storage.env, ...env }, { args, nodeArgs });
      servers.push(server);
      return { server, agent: agentClient(server.url, apiKey) };
    },
    async remove() {
      await Promise.all(servers.map((server) => server.stop("SIGKILL")));
      await storage.remove();
    },
  };
}
