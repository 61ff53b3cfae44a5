// Keeps what this version stores, for every later version to open: `npx tsx tests/stored/write.ts format-N`.
// The people are made up, and the keys and passwords guard nothing else.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import { startScriptedModel } from "@/examples/demo/scripted-model";
import { voteChallenge } from "@/lib/evidence/challenges";
import { softPasskey } from "@/lib/evidence/testing/authenticator";
import { OPERATOR } from "@/lib/server/services/actor";
import { addAgent } from "@/lib/server/services/agents/add-agent";
import { vote } from "@/lib/server/services/approvals/vote";
import { saveDraft } from "@/lib/server/services/drafts/save-draft";
import { addFeedToken } from "@/lib/server/services/feed/tokens";
import { addVaultPattern } from "@/lib/server/services/loop-settings/patterns";
import { setPaused } from "@/lib/server/services/notifications/manage-destination";
import { saveDestination } from "@/lib/server/services/notifications/save-destination";
import { enrolPasskey, offerEnrolment } from "@/lib/server/services/passkeys/enrol";
import { signIn } from "@/lib/server/services/sessions/sign-in";
import { agentClient } from "../support/agent";
import { startInstance } from "../support/instance";
import { BIN } from "../support/process";
import { SIGNING_SECRET, startReceiver } from "../support/receivers";
import { PASSWORD } from "../support/samples";
import { createStorage } from "../support/storage";

const CATALOG = "{ agent: fw, capabilities: [{ name: list }, { name: wipe }, { name: ban }, { name: reload }] }";
const POLICY = `# Comments are kept.
rules:
  - { id: reads, match: { capability: fw.list }, effect: allow }
  - { id: bans, match: { capability: fw.ban }, effect: require_approval, approval: { step_up: true } }
  - { id: reloads, match: { capability: fw.reload }, effect: require_approval, approval: { ttl: 10 } }
`;
const BAN = { capability: "fw.ban", args: { ip: "203.0.113.9" }, rationale: 'Café, "quoted",\nand 😀' };

const out = join(import.meta.dirname, process.argv[2]);
mkdirSync(out);
const [model, tool] = await Promise.all([startScriptedModel(), startReceiver()]);
tool.answer = (response) => response.end('{"banned":["198.51.100.7"]}');
const storage = await createStorage({ postgresUrl: "" });
Object.assign(storage.env, model.env);
const env = { ...process.env, ...storage.env };
const run = (...args) =>
  execFileSync(process.execPath, [BIN, ...args], {
    env: { ...env, COUNTERSIGN_BACKUP_PASSPHRASE: PASSWORD },
    encoding: "utf8",
  });

async function serving(work) {
  const instance = await startInstance({ storage });
  return work(instance).finally(instance.stop);
}

const { apiKey } = await serving(async ({ gate, url, importCatalog, publish }) => {
  await importCatalog(CATALOG);
  await publish("rules: [{ match: { capability: fw.list }, effect: warn }]");
  const issued = await addAgent(gate, OPERATOR, { name: "guard", expiresIn: "never" });
  await agentClient(url, issued.apiKey).decide({ capability: "fw.list", rationale: "To be erased." });
  return issued;
});
const key = run("key", "show").trim();
run("erase", "--older-than", "0s");
run("agent", "limit", "guard", "600/min");
run("agent", "add", "halted");
run("freeze", "halted");
run("executor", "add", "fw", "--http", tool.url);

const facts = await serving(async ({ gate, url, publish, addUser }) => {
  await publish(POLICY);
  const email = "admin@example.com";
  const person = await addUser(email, ["admin", "reviewer", "auditor"], ["network"]);
  const { sessionId } = await signIn(gate, { email, password: PASSWORD, clientAddress: "::1", userAgent: "" });
  const passkey = softPasskey(url);
  const ceremony = passkey.create(Buffer.from((await offerEnrolment(gate, person, sessionId)).challenge, "base64url"));
  await enrolPasskey(gate, person, sessionId, { ceremony, publicKey: passkey.facts.public_key });

  const agent = agentClient(url, apiKey);
  await agent.decide({ capability: "fw.wipe" });
  const { approval, record } = (await agent.decide(BAN)).body;
  const { id, intention_hash } = approval;
  const signed = passkey.sign(voteChallenge({ approval_id: id, intention_hash, verdict: "approve" }));
  await vote(gate, person, { id, intentionHash: intention_hash, verdict: "approve", passkey: signed });
  await agent.consume(id, { capability: BAN.capability, args: BAN.args });
  await agent.outcome(record.decision_id, { status: "succeeded" });

  await addVaultPattern(gate, person, { name: "TICKET", pattern: "T-[0-9]{4}" });
  model.script = [{ call: "fw.list" }, { call: "fw.reload" }];
  const suspended = (await agent.call("POST", "/coordinator/execute", { request: "Tidy up for T-1234." })).body;

  const draft = `${POLICY}# Not published.\n`;
  await saveDraft(gate, person, { source: draft, baseVersion: 2, revision: 0 });
  const hook = { name: "hook", channel: "webhook", url: tool.url, secret: SIGNING_SECRET };
  await setPaused(gate, person, { id: (await saveDestination(gate, person, hook)).id, paused: true });
  const feedToken = (await addFeedToken(gate, person, { name: "siem" })).token;
  const consumed = { id, canonical_intention: approval.canonical_intention };
  return { email, feedToken, policy: POLICY, draft, consumed, suspended, hookHost: new URL(tool.url).hostname };
});
tool.stop();
await model.stop();

run("key", "rotate", "both");
run("export", "--out", join(out, "bundle.zip"), "--intentions");
run("export", "--out", join(storage.folder, "bundle"), "--intentions");
for (const name of ["checkpoint", "intentions.jsonl"])
  copyFileSync(join(storage.folder, "bundle", name), join(out, name));
run("backup", "--out", join(out, "backup"));
writeFileSync(join(out, "facts.json"), `${JSON.stringify({ key, apiKey, password: PASSWORD, ...facts }, null, 2)}\n`);
const folder = execFileSync("tar", ["-c", "--numeric-owner", "-C", storage.dataDir, "."], { maxBuffer: 2 ** 30 });
const params = { [constants.BROTLI_PARAM_LGWIN]: 24, [constants.BROTLI_PARAM_QUALITY]: 10 };
writeFileSync(join(out, "data-folder.tar.br"), brotliCompressSync(folder, { params }));
await storage.remove();
