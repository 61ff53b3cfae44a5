import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { endorsementChallenge, voteChallenge } from "@/lib/evidence/challenges";
import { softPasskey } from "@/lib/evidence/testing/authenticator";
import { draftEntry } from "@/lib/server/log/draft";
import { vote } from "@/lib/server/services/approvals/vote";
import { enrolPasskey, offerEnrolment } from "@/lib/server/services/passkeys/enrol";
import { obstacleAt } from "@/lib/server/services/passkeys/register";
import { removeOwnPasskey, resetPasskeys } from "@/lib/server/services/passkeys/remove";
import { resumeSession } from "@/lib/server/services/sessions/session";
import { signIn } from "@/lib/server/services/sessions/sign-in";
import { evidenceCommands } from "../support/evidence";
import { startInstance } from "../support/instance";
import { PASSWORD, POLICY } from "../support/samples";

const STEP_UP = "rules: [{ match: { capability: fw.ban }, effect: require_approval, approval: { step_up: true } }]";
const BAN = { capability: "fw.ban", args: { ip: "203.0.113.9" } };

let instance, gate, agent, ana, commands;
let people = 0;
beforeAll(async () => {
  ({ gate } = instance = await startInstance({ policy: STEP_UP }));
  agent = await instance.addAgent();
  ana = await enrolled();
  commands = await evidenceCommands(instance.storage);
});
afterEach(() => instance.publish(STEP_UP));
afterAll(() => instance.stop());

const ask = async (extra) => (await agent.decide({ ...BAN, ...extra })).body.approval;
const refused = (promise, code) => expect(promise).rejects.toMatchObject({ code });

async function enrol(person, passkey, endorsement) {
  const { challenge } = await offerEnrolment(gate, person, person.sessionId);
  const ceremony = passkey.create(Buffer.from(challenge, "base64url"));
  return enrolPasskey(gate, person, person.sessionId, { ceremony, publicKey: passkey.facts.public_key, endorsement });
}

async function enrolled() {
  const user = await instance.addUser(`person-${++people}@example.com`, ["reviewer", "admin"]);
  const claim = await signIn(gate, { email: user.email, password: PASSWORD, clientAddress: "::1", userAgent: "" });
  const person = { ...user, ...claim, passkey: softPasskey(instance.url) };
  await enrol(person, person.passkey);
  return person;
}

function approveSigned(person, { id, intention_hash }, signedFor = {}, signer = person.passkey) {
  const passkey = signer.sign(voteChallenge({ approval_id: id, intention_hash, verdict: "approve", ...signedFor }));
  return vote(gate, person, { id, intentionHash: intention_hash, verdict: "approve", passkey });
}

test("step-up takes only this person's signature on this request and verdict, and logs each refusal", async () => {
  const [approval, another] = [await ask(), await ask()];
  await refused(instance.approve(ana, approval), "step_up_required");
  for (const signedFor of [
    { verdict: "reject" },
    { approval_id: another.id },
    { intention_hash: another.intention_hash },
  ]) {
    await refused(approveSigned(ana, approval, signedFor), "passkey_refused");
  }
  await refused(approveSigned(ana, approval, {}, softPasskey(instance.url)), "passkey_refused");
  const onAnotherPort = { sign: (challenge) => ana.passkey.sign(challenge, { origin: "http://localhost:1" }) };
  await refused(approveSigned(ana, approval, {}, onAnotherPort), "passkey_refused");
  await refused(approveSigned(ana, await ask({ on_behalf_of: ana.email })), "requester_cannot_approve");
  expect((await instance.entries()).filter(({ type }) => type === "vote_refused")).toHaveLength(7);
  await approveSigned(ana, approval);
  expect((await agent.approval(approval.id)).body.reviews).toMatchObject([{ signed: true }]);
  expect((await agent.consume(approval.id, BAN)).status).toBe(200);
  expect(await instance.reject(ana, another)).toEqual({ state: "rejected" });
});

test("a policy that now wants step-up makes an unsigned vote insufficient, but not a signed one", async () => {
  await instance.publish(POLICY);
  const [unsigned, signed] = [await ask(), await ask()];
  await instance.approve(ana, unsigned);
  await approveSigned(ana, signed);
  await instance.publish(STEP_UP);
  expect((await agent.consume(unsigned.id, BAN)).body.code).toBe("policy_changed");
  expect((await agent.consume(signed.id, BAN)).status).toBe(200);
});

test("enrolling needs a fresh sign-in of that very session", async () => {
  const at = new Date(Date.now() - 301_000).toISOString();
  const signedIn = { type: "signed_in", actor: `user:${ana.email}`, session_id: "ses_old", method: "password" };
  await gate.log.transact(async (transaction) => transaction.appendDraft(draftEntry(signedIn, at)));
  const passkey = softPasskey(instance.url);
  const input = {
    ceremony: passkey.create(gate.keys.seal("passkey challenge", "ses_old")),
    publicKey: passkey.facts.public_key,
  };
  await refused(enrolPasskey(gate, ana, "ses_old", input), "fresh_sign_in_required");
});

test("a password alone can neither add a second passkey nor clear the way for one", async () => {
  const bo = await enrolled();
  const second = softPasskey(instance.url, "RS256");
  const challenge = endorsementChallenge({ email: bo.email, ...second.facts });
  await refused(enrol(bo, second), "passkey_refused");
  await refused(enrol(bo, second, second.sign(challenge)), "passkey_refused");
  await refused(removeOwnPasskey(gate, bo, { id: bo.passkey.facts.credential_id }), "forbidden");
  await refused(resetPasskeys(gate, bo, bo), "forbidden");
  await enrol(bo, second, bo.passkey.sign(challenge));
  await removeOwnPasskey(gate, bo, { id: bo.passkey.facts.credential_id });
  await refused(approveSigned(bo, await ask()), "passkey_refused");
  expect(await approveSigned(bo, await ask(), {}, second)).toEqual({ state: "approved" });
});

test("a reset is logged, ends the sessions and voids unused approvals; the log verifies offline", async () => {
  const cy = await enrolled();
  const approval = await ask();
  await approveSigned(cy, approval);
  expect((await commands.run("user", "reset-passkeys", cy.email)).stdout).toContain("Removed 1 passkey");
  expect(await resumeSession(gate, cy)).toBeUndefined();
  expect((await agent.consume(approval.id, BAN)).body.code).toBe("policy_changed");
  await refused(approveSigned(cy, await ask()), "passkey_refused");
  expect(await commands.verify(await commands.exported())).toMatchObject({ exit: 0 });
});

test("a vote stays void when its passkey's id is enrolled again after a reset", async () => {
  const di = await enrolled();
  const approval = await ask();
  await approveSigned(di, approval);
  await resetPasskeys(gate, ana, di);
  const claim = await signIn(gate, { email: di.email, password: PASSWORD, clientAddress: "::1", userAgent: "" });
  await enrol({ ...di, ...claim }, di.passkey);
  expect((await agent.consume(approval.id, BAN)).body.code).toBe("policy_changed");
});

test.each([
  ["http://127.0.0.1:3000", "need a host name"],
  ["https://[::1]", "need a host name"],
  ["http://gate.example.com", "need HTTPS"],
])("at %s enrolment is refused, with the cause", async (publicUrl, cause) => {
  await expect(offerEnrolment({ ...gate, publicUrl }, ana, ana.sessionId)).rejects.toThrow(cause);
  expect(obstacleAt("https://gate.example.com")).toBeNull();
});
