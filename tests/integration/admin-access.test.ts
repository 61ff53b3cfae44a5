import { afterAll, beforeAll, expect, test } from "vitest";
import { OPERATOR } from "@/lib/server/services/actor";
import { closeChange } from "@/lib/server/services/changes/close-change";
import { readChange } from "@/lib/server/services/changes/read-change";
import { addUser } from "@/lib/server/services/people/add-user";
import { changePassword } from "@/lib/server/services/people/change-password";
import { changeAccess, setDisabled } from "@/lib/server/services/people/change-user";
import { listPeople } from "@/lib/server/services/people/list-people";
import { publishPolicy } from "@/lib/server/services/policy/publish-policy";
import { resumeSession } from "@/lib/server/services/sessions/session";
import { signIn } from "@/lib/server/services/sessions/sign-in";
import { ALLOW_WIPE, codeOf, file, startGoverned } from "../support/governance";
import { startInstance } from "../support/instance";
import { PASSWORD } from "../support/samples";

let site, gate, ada, bo;
beforeAll(async () => ({ gate, ada, bo } = site = await startGoverned()));
afterAll(() => site.stop());

const attempt = (email, password) => signIn(gate, { email, password, clientAddress: "127.0.0.1", userAgent: "test" });
const person = async (email) => (await listPeople(gate, OPERATOR)).find((one) => one.email === email);
const admin = (email) => ({ kind: "user", email, roles: ["admin"], groups: [] });
const ownPassword = (current) => ({ current, password: "a password of my own", keepSessionId: "" });

test("demoting, promoting, disabling and enabling an admin each wait", async () => {
  const { email } = await site.addUser("cy@example.com", ["admin"]);
  for (const [change, after] of [
    [() => setDisabled(gate, ada, { email, disabled: true }), { status: "disabled" }],
    [() => changeAccess(gate, ada, { email, roles: ["auditor"] }), { roles: ["auditor"] }],
    [() => changeAccess(gate, ada, { email, roles: ["admin"] }), { roles: ["admin"] }],
    [() => setDisabled(gate, ada, { email, disabled: false }), { status: "active" }],
  ]) {
    const { changeId } = await change();
    expect(await person(email)).not.toMatchObject(after);
    await site.close(bo, changeId);
    expect(await person(email)).toMatchObject(after);
  }
  // The operator chose this password, so no admin knows it and it needs no code.
  expect(await codeOf(attempt(email, PASSWORD))).toBe("ok");
});

test("a change that leaves the admins as they are applies at once", async () => {
  const email = "dee@example.com";
  for (const change of [
    () => addUser(gate, ada, { email, roles: ["reviewer"], password: PASSWORD }),
    () => setDisabled(gate, ada, { email, disabled: true }),
    () => changeAccess(gate, ada, { email, roles: [] }),
  ]) {
    expect(await change()).toMatchObject({ status: "applied" });
  }
});

test("a change of access goes stale when the account changes", async () => {
  const { email } = await site.addUser("eli@example.com");
  const { changeId } = await changeAccess(gate, ada, { email, roles: ["admin"] });
  await setDisabled(gate, ada, { email, disabled: true });
  expect(await codeOf(site.close(bo, changeId))).toBe("change_stale");
});

test("a new admin's first password is of no use without the code, which only the approver sees", async () => {
  const email = "fay@example.com";
  const { changeId } = await addUser(gate, ada, { email, roles: ["admin"], password: PASSWORD });
  expect(await person(email)).toBeUndefined();
  expect(JSON.stringify(await site.read(changeId, bo))).not.toContain("scrypt");
  await site.close(bo, changeId);

  expect((await site.read(changeId, ada)).signInCode).toEqual({ holder: bo.email, code: null });
  const { code } = (await site.read(changeId, bo)).signInCode;
  for (const guess of [PASSWORD, code, PASSWORD + "0".repeat(code.length)]) {
    expect(await codeOf(attempt(email, guess))).toBe("unauthorized");
  }
  expect(await codeOf(attempt(email, PASSWORD + code))).toBe("ok");
  await changePassword(gate, admin(email), ownPassword(PASSWORD + code));
  expect(await codeOf(attempt(email, "a password of my own"))).toBe("ok");
  expect((await site.read(changeId, bo)).signInCode).toBeNull();
});

test("an admin who made an account cannot keep hold of it by approving its promotion", async () => {
  const email = "gus@example.com";
  await addUser(gate, bo, { email, roles: ["reviewer"], password: PASSWORD });
  const session = await attempt(email, PASSWORD);
  const { changeId } = await changeAccess(gate, ada, { email, roles: ["admin"] });
  await site.close(bo, changeId);
  expect(await resumeSession(gate, session)).toBeUndefined();
  expect(await codeOf(attempt(email, PASSWORD))).toBe("unauthorized");
  expect((await site.read(changeId, bo)).signInCode).toEqual({ holder: ada.email, code: null });
});

test("an account cannot be replaced by adding it again", async () => {
  const again = { email: bo.email.toUpperCase(), roles: ["admin"], password: "known to the first admin" };
  expect(await codeOf(addUser(gate, ada, again))).toBe("already_exists");
});

test("a lone admin acts alone; the second one takes part only with a password of their own", async ({
  onTestFinished,
}) => {
  const alone = await startInstance();
  onTestFinished(() => alone.stop());
  const first = await alone.addUser("first@example.com", ["admin"]);
  const second = admin("second@example.com");
  const publish = (by) => publishPolicy(alone.gate, by, { file: file(ALLOW_WIPE) });
  expect(await publish(first)).toMatchObject({ status: "applied" });
  expect(await addUser(alone.gate, first, { ...second, password: PASSWORD })).toMatchObject({ status: "applied" });

  const { changeId: id } = await publish(first);
  const { digest } = await readChange(alone.gate, second, { id });
  const approve = () => codeOf(closeChange(alone.gate, second, { id, digest, verdict: "approved" }));
  expect([await codeOf(publish(second)), await approve()]).toEqual(["password_not_own", "password_not_own"]);
  await changePassword(alone.gate, second, ownPassword(PASSWORD));
  expect(await approve()).toBe("ok");
});
