import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { agentClient } from "../../support/agent";
import { install as installStopped } from "../../support/installation";
import { POSTGRES_URL } from "../../support/storage";
import { SERVER } from "./build-server";

if (!POSTGRES_URL) throw new Error("The fault suite needs a PostgreSQL. Run it with `npm run test:faults`.");

export const DATABASES = [
  { name: "the embedded database", postgresUrl: "" },
  { name: "PostgreSQL", postgresUrl: POSTGRES_URL },
];
export const REVIEWERS = ["ana@example.com", "ben@example.com"];
export const NO_ANSWER = { status: 0, body: {} };

/** One server process, which can be killed and started again. While it is down, its calls give `NO_ANSWER`. */
class Server {
  url;
  stderr = "";
  #child;
  #closed;
  #votes = new Map();
  #calls = 0;

  constructor(apiKey, env, nodeArgs) {
    Object.assign(this, { apiKey, env, nodeArgs });
  }

  async start() {
    const env = { ...process.env, ...this.env };
    const child = (this.#child = fork(SERVER, { env, execArgv: this.nodeArgs, stdio: [0, "ignore", "pipe", "ipc"] }));
    child.stderr.setEncoding("utf8").on("data", (text) => (this.stderr = (this.stderr + text).slice(-4000)));
    child.on("message", ({ call, answer }) => this.#votes.get(call)?.(answer));
    this.#closed = once(child, "close").then(() => {
      this.url = undefined;
      for (const settle of this.#votes.values()) settle(NO_ANSWER);
    });
    const [{ port }] = await Promise.race([
      once(child, "message"),
      this.#closed.then(() => Promise.reject(new Error(`The server did not start: ${this.stderr}`))),
    ]);
    this.url = `http://127.0.0.1:${port}`;
    return this;
  }

  kill() {
    this.url = undefined;
    this.#child.kill("SIGKILL");
    return this.#closed;
  }

  /** `use` is given the agent's client. */
  async ask(use, apiKey = this.apiKey) {
    return this.url ? use(agentClient(this.url, apiKey)).catch(() => NO_ANSWER) : NO_ANSWER;
  }

  async vote(email, { id, intention_hash }, verdict = "approve") {
    if (!this.url) return NO_ANSWER;
    const call = ++this.#calls;
    const ballot = { id, intentionHash: intention_hash, verdict, reason: "Looked at it." };
    return new Promise((settle) => {
      this.#votes.set(call, settle);
      this.#child.send({ call, email, ballot }, (error) => error && settle(NO_ANSWER));
    }).finally(() => this.#votes.delete(call));
  }
}

/** An installation with the sample rules, one agent and two reviewers. It and its servers end with the test. */
export async function install({ onTestFinished }, where = {}) {
  const prepare = ({ addUser }) => Promise.all(REVIEWERS.map((email) => addUser(email, ["reviewer"], ["network"])));
  const { storage, apiKey, remove } = await installStopped({ ...where, prepare });
  const servers = [];
  onTestFinished(() => Promise.all(servers.map((server) => server.kill())).then(remove));
  return {
    storage,
    servers,
    serve({ env = {}, nodeArgs = [], skewMs = 0 } = {}) {
      const clock = skewMs ? ["--require", join(import.meta.dirname, "skewed-clock.cjs")] : [];
      const server = new Server(apiKey, { ...storage.env, ...env, SKEW_MS: skewMs }, [...nodeArgs, ...clock]);
      servers.push(server);
      return server.start();
    },
  };
}
