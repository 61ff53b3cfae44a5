// A throw-away instance with sample people, rules and history, two simulated agents that keep asking, and runs.
import { randomBytes } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ApprovalBody } from "@/lib/contracts/approvals";
import type { Role } from "@/lib/contracts/roles";
import { readSettings } from "@/lib/server/config";
import { serveProcess } from "@/lib/server/serve-process";
import { OPERATOR, type UserActor } from "@/lib/server/services/actor";
import { addAgent } from "@/lib/server/services/agents/add-agent";
import { vote } from "@/lib/server/services/approvals/vote";
import { importCatalog } from "@/lib/server/services/catalog/import-catalog";
import { addExecutor } from "@/lib/server/services/loop-settings/executors";
import { addUser } from "@/lib/server/services/people/add-user";
import { publishPolicy } from "@/lib/server/services/policy/publish-policy";
import type { SourceFile } from "@/lib/server/services/source-file";
import { SimulatedAgent } from "./agent";
import { startSimulatedFirewall } from "./firewall";
import { firewallScript, LOOP_NOTICE } from "./model-script";
import { playRuns } from "./runs";
import { type AgentName, AGENTS, proposalsOf } from "./script";
import { startScriptedModel } from "./scripted-model";

const HISTORY_ROUNDS = 12;
const LIVE_ROUNDS = 1000;
const ROUND_MS = 45_000;
/** Long enough to watch a run's steps arrive. */
const MODEL_PAUSE_MS = 1000;
const GROUPS = ["network"];
const PEOPLE: Record<string, Role[]> = {
  "admin@example.com": ["admin", "reviewer", "auditor"],
  "reviewer@example.com": ["reviewer"],
  "auditor@example.com": ["auditor"],
};

const model = await startScriptedModel(firewallScript);
const directory = mkdtempSync(join(tmpdir(), "countersign-demo-"));
// Its own settings only: DATABASE_URL must not lead sample data into a real log.
const settings = {
  ...readSettings({
    COUNTERSIGN_DATA_DIR: join(directory, "data"),
    COUNTERSIGN_STATE_DIR: join(directory, "state"),
    ...model.env,
  }),
  loopNotice: LOOP_NOTICE,
};
process.on("exit", () => rmSync(directory, { recursive: true, force: true }));
const { gate, stopping } = await serveProcess(settings, { host: "127.0.0.1", port: 0 });
const say = (text: string): void => void (stopping.aborted || process.stdout.write(`${text}\n`));

const file = (name: string): SourceFile => ({ name, text: readFileSync(join(import.meta.dirname, name), "utf8") });
await importCatalog(gate, OPERATOR, { files: [file("catalog-firewall.yml"), file("catalog-payments.yml")] });
await publishPolicy(gate, OPERATOR, { file: file("policy.yml"), note: "Sample rules." });
const password = randomBytes(12).toString("base64url");
for (const [email, roles] of Object.entries(PEOPLE))
  await addUser(gate, OPERATOR, { email, roles, groups: GROUPS, password });
const agents = new Map<AgentName, SimulatedAgent>();
for (const name of AGENTS)
  agents.set(name, new SimulatedAgent(gate.publicUrl, (await addAgent(gate, OPERATOR, { name })).apiKey));

async function reviewForHistory({ id, intention_hash }: ApprovalBody, round: number): Promise<void> {
  const verdict = round % 5 === 3 ? "reject" : "approve";
  const reason = verdict === "reject" ? "The evidence is too thin." : "";
  for (const email of ["reviewer@example.com", "admin@example.com"]) {
    const { state } = await vote(gate, { kind: "user", email }, { id, intentionHash: intention_hash, verdict, reason });
    if (state !== "pending") return;
  }
}

async function playRound(round: number): Promise<void> {
  for (const [name, request] of proposalsOf(round)) {
    const agent = agents.get(name)!;
    const answer = await agent.propose(request);
    if (round < HISTORY_ROUNDS) {
      if (answer.approval) await reviewForHistory(answer.approval, round);
      await agent.carryOut(request, answer);
      continue;
    }
    const report = (text: string): void => say(`${name} ${request.capability}: ${text}`);
    if (answer.approval) report(`waiting at ${answer.approval.url}`);
    agent.carryOut(request, answer).then(report, (error: Error) => report(error.message));
  }
}

for (let round = 0; round < HISTORY_ROUNDS; round++) await playRound(round);
const url = await startSimulatedFirewall(gate.publicUrl);
await addExecutor(gate, OPERATOR, { namespace: "firewall", kind: "http", url });
const person = (email: string): UserActor => ({ kind: "user", email, roles: PEOPLE[email]!, groups: GROUPS });
const run = await playRuns(gate, person("admin@example.com"), person("reviewer@example.com"));
model.script = (turn) => sleep(MODEL_PAUSE_MS, firewallScript(turn));
say(`The demo is ready at ${gate.publicUrl}
  Sign in as ${Object.keys(PEOPLE).join(", ")}
  Password:  ${password}
A run that admin@example.com started waits for reviewer@example.com at ${gate.publicUrl}/runs/${run.id}
The people, the agents and the firewall are simulated, and the model is a script. Ctrl-C deletes everything.
`);
for (let round = HISTORY_ROUNDS; round < LIVE_ROUNDS && !stopping.aborted; round++) {
  // Someone trying the console may well revoke one of these agents.
  await playRound(round).catch((error: Error) => say(error.message));
  await sleep(ROUND_MS);
}
