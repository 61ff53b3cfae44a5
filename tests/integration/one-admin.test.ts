// What one admin can and cannot do alone while the second-admin rule is in force.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { digestOfJson } from "@/lib/json/canonical";
import { OPERATOR } from "@/lib/server/services/actor";
import { secondAdminRule } from "@/lib/server/services/changes/rule";
import { setSecondAdminRule } from "@/lib/server/services/changes/set-rule";
import { readFeed } from "@/lib/server/services/feed/read-feed";
import { addFeedToken, listFeedTokens } from "@/lib/server/services/feed/tokens";
import { addExecutor, listExecutors, removeExecutor } from "@/lib/server/services/loop-settings/executors";
import { readLoopSettings } from "@/lib/server/services/loop-settings/store";
import { addVaultPattern, listVaultPatterns, removeVaultPattern } from "@/lib/server/services/loop-settings/patterns";
import { findActiveUser, requireAccount, updateAccount } from "@/lib/server/services/people/account";
import { changeAccess, setDisabled } from "@/lib/server/services/people/change-user";
import {
  confirmAccounts,
  countAccountsToConfirm,
  listUnconfirmedAccounts,
} from "@/lib/server/services/people/confirm-accounts";
import { invite, inviteTeam } from "@/lib/server/services/people/invite";
import { listPeople } from "@/lib/server/services/people/list-people";
import { redeemLink } from "@/lib/server/services/people/redeem-link";
import { resetPassword } from "@/lib/server/services/people/reset-password";
import { resumeSession } from "@/lib/server/services/sessions/session";
import { signIn } from "@/lib/server/services/sessions/sign-in";
import { computeRevision } from "@/lib/server/services/stale-edit";
import { codeOf, startGoverned } from "../support/governance";
import { cli } from "../support/process";
import { PASSWORD } from "../support/samples";

let site, gate, ada, bo;
beforeAll(async () => ({ gate, ada, bo } = site = await startGoverned()));
afterAll(() => site.stop());

const openLink = ({ url }) => redeemLink(gate, { token: new URL(url).searchParams.get("token"), password: PASSWORD });
const findPerson = async (email) => (await listPeople(gate, OPERATOR)).find((person) => person.email === email);
const confirmAll = async (admin) =>
  confirmAccounts(gate, admin, { accounts: await listUnconfirmedAccounts(gate, admin) });
/** An account that needs no password hash, which is slow to compute. */
async function addPerson(email, roles, groups = []) {
  await invite(gate, OPERATOR, { email, roles, groups });
  return { kind: "user", email, roles, groups };
}

describe("an account whose link an admin held", () => {
  test("casts no vote and has no access until the other admin confirms it", async () => {
    await site.publish(
      "rules: [{ id: wipes, match: { capability: fw.wipe }, effect: require_approval, approval: { quorum: 2 } }]",
    );
    const { approval } = await site.decide("fw.wipe");
    const links = await inviteTeam(gate, ada, { emails: "one@example.com, two@example.com", roles: ["reviewer"] });
    for (const link of links) await openLink(link);
    const [one, two] = links.map(({ email }) => ({ kind: "user", email }));
    const session = await signIn(gate, { ...one, password: PASSWORD, clientAddress: "::1", userAgent: "test" });
    expect(await resumeSession(gate, session)).toBeUndefined();
    for (const person of [one, two]) expect(await codeOf(site.approve(person, approval))).toBe("forbidden");
    expect(await codeOf(confirmAll(ada))).toBe("requester_cannot_approve");
    expect([await countAccountsToConfirm(gate, ada), await countAccountsToConfirm(gate, bo)]).toEqual([0, 2]);

    expect(await site.logged(() => confirmAll(bo))).toMatchObject(
      [one, two].map(({ email }) => ({ type: "user_confirmed", actor: `user:${bo.email}`, email })),
    );
    expect(await resumeSession(gate, session)).toMatchObject({ roles: ["reviewer"] });
    await site.approve(one, approval);
    expect(await site.approve(two, approval)).toEqual({ state: "approved" });
  });

  test("needs confirming after each reset, and a confirmation covers only the link that was listed", async () => {
    const { email } = await addPerson("reset@example.com", ["auditor"]);
    await openLink(await resetPassword(gate, ada, { email }));
    const accounts = await listUnconfirmedAccounts(gate, bo);
    await openLink(await resetPassword(gate, ada, { email }));
    expect(await codeOf(confirmAccounts(gate, bo, { accounts }))).toBe("conflict");
    expect(await findActiveUser(gate, email)).toBeUndefined();
    expect(await cli(["user", "confirm", email], { env: site.storage.env })).toMatchObject({ code: 0 });
    expect(await findActiveUser(gate, email)).toMatchObject({ roles: ["auditor"] });
  });

  test("cannot be confirmed by SQL", async () => {
    const { email } = await openLink(await invite(gate, ada, { email: "sql@example.com", roles: ["auditor"] }));
    await site.tamper("UPDATE users SET unconfirmed = false WHERE email = $1", email);
    expect(await findActiveUser(gate, email)).toBeUndefined();
  });

  test("needs no confirming if the operator held the link", async () => {
    const { email } = await openLink(await invite(gate, OPERATOR, { email: "cli@example.com", roles: ["auditor"] }));
    expect(await findPerson(email)).toMatchObject({ status: "active" });
  });
});

test("a team of 50 takes one invitation and one confirmation", async () => {
  const emails = Array.from({ length: 50 }, (_, index) => `member${index}@example.com`);
  const pasted = `Member Zero <Member0@example.com>;\r\n${emails.join("\r\n")}\r\n`;
  await inviteTeam(gate, ada, { emails: pasted, roles: ["reviewer"], sso: true });
  const countMembers = async (status) =>
    (await listPeople(gate, OPERATOR)).filter((person) => emails.includes(person.email) && person.status === status)
      .length;
  expect(await countMembers("unconfirmed")).toBe(50);
  await confirmAll(bo);
  expect(await countMembers("active")).toBe(50);
});

test.each([
  ["new@example.com, member3@example.com", "There is already an account for member3@example.com."],
  ["new@example.com other@example.com", "“new@example.com other@example.com” is not one email address."],
  [" , ", "got 0"],
])("inviting %j invites nobody", async (emails, message) => {
  await expect(inviteTeam(gate, ada, { emails, roles: ["reviewer"] })).rejects.toThrow(message);
  expect(await findPerson("new@example.com")).toBeUndefined();
});

test("more access waits for the second admin, and less applies at once", async () => {
  const { email } = await addPerson("wider@example.com", ["reviewer"], ["network"]);
  for (const [change, status] of [
    [() => changeAccess(gate, ada, { email: ada.email, roles: ["admin", "auditor"] }), "waiting"],
    [() => changeAccess(gate, ada, { email: ada.email, roles: ["admin", "reviewer"] }), "waiting"],
    [() => changeAccess(gate, ada, { email, roles: ["auditor"] }), "waiting"],
    [() => changeAccess(gate, ada, { email, roles: ["reviewer"], groups: ["finance"] }), "waiting"],
    [() => changeAccess(gate, ada, { email, roles: ["reviewer"] }), "applied"],
    [() => setDisabled(gate, ada, { email, disabled: true }), "applied"],
  ]) {
    expect((await change()).status, String(change)).toBe(status);
  }
  expect(await findPerson(ada.email)).toMatchObject({ roles: ["admin"] });
  const { changeId } = await setDisabled(gate, ada, { email, disabled: false });
  expect(await findPerson(email)).toMatchObject({ status: "disabled" });
  await site.close(bo, changeId);
  expect(await findPerson(email)).toMatchObject({ status: "active", roles: ["reviewer"], groups: [] });
});

test("a stale edit of a person does not bring a role back", async () => {
  const { email, roles } = await addPerson("stale@example.com", ["auditor", "reviewer"]);
  const { revision } = await findPerson(email);
  await changeAccess(gate, bo, { email, roles: ["reviewer"], revision });
  expect(await codeOf(changeAccess(gate, ada, { email, roles, revision }))).toBe("conflict");
  expect(await findPerson(email)).toMatchObject({ roles: ["reviewer"] });
});

describe("an executor", () => {
  // No run is started, so it is never called.
  const createExecutor = (path) => ({ namespace: "fw", kind: "http", url: `${gate.publicUrl}/${path}` });
  const readUrls = async () =>
    readLoopSettings(gate.keys, await gate.log.configuration(), "executor").map(({ url }) => url);

  test("waits for the second admin, who alone with the proposer sees its address, and only until then", async () => {
    const executor = createExecutor("secret-path");
    const { changeId } = await addExecutor(gate, ada, executor);
    expect(await readUrls()).toEqual([]);
    const { content, digest } = await site.read(changeId, bo);
    expect(content.secret.text).toBe(executor.url);
    expect(digestOfJson({ namespace: "fw", kind: "http", textDigest: digestOfJson(content.secret) })).toBe(digest);
    const reviewerView = await site.read(changeId, { ...bo, roles: ["reviewer", "auditor"] });
    expect(await codeOf(site.close(ada, changeId))).toBe("requester_cannot_approve");
    expect((await site.logged(() => site.close(bo, changeId))).at(-1)).toMatchObject({
      type: "executor_added",
      approved_by: bo.email,
    });
    expect(await readUrls()).toEqual([executor.url]);
    const readable = [
      reviewerView,
      await site.read(changeId, bo),
      await gate.db.changePayload.findMany(),
      await site.entries(),
    ];
    expect(JSON.stringify(readable)).not.toContain("secret-path");
  });

  test("is not replaced or removed by a stale form or proposal, and is removed at once", async () => {
    const [{ revision }] = await listExecutors(gate, ada);
    const { changeId } = await addExecutor(gate, ada, { ...createExecutor("proposed"), revision });
    await addExecutor(gate, OPERATOR, createExecutor("newer"));
    expect(await codeOf(site.close(bo, changeId))).toBe("change_stale");
    for (const stale of [revision, computeRevision(null)]) {
      expect(await codeOf(addExecutor(gate, ada, { ...createExecutor("stale"), revision: stale }))).toBe("conflict");
    }
    expect(await codeOf(removeExecutor(gate, ada, { namespace: "fw", revision }))).toBe("conflict");
    await removeExecutor(gate, ada, (await listExecutors(gate, ada))[0]);
    expect(await readUrls()).toEqual([]);
  });
});

test("a vault pattern is added at once, and removed by two admins who saw that very pattern", async () => {
  await addVaultPattern(gate, ada, { name: "TICKET", pattern: "INC-1" });
  const [first] = await listVaultPatterns(gate, ada);
  const outdated = await removeVaultPattern(gate, ada, first);
  expect(await listVaultPatterns(gate, ada)).toEqual([first]);
  await removeVaultPattern(gate, OPERATOR, first);
  await addVaultPattern(gate, bo, { name: "TICKET", pattern: "INC-2" });
  expect(await codeOf(site.close(bo, outdated.changeId))).toBe("change_stale");
  expect(await codeOf(removeVaultPattern(gate, ada, first))).toBe("conflict");
  const { changeId } = await removeVaultPattern(gate, ada, { name: "TICKET" });
  expect((await site.read(changeId, bo)).content.secret.text).toBe("INC-2");
  await site.close(bo, changeId);
  expect(await listVaultPatterns(gate, ada)).toEqual([]);
});

describe("a feed token", () => {
  const readWith = ({ token }) => codeOf(readFeed(gate, token, { limit: "1" }));

  test.each([
    ["is disabled", (email, isTaken) => setDisabled(gate, OPERATOR, { email, disabled: isTaken })],
    [
      "loses the role",
      (email, isTaken) => changeAccess(gate, OPERATOR, { email, roles: [isTaken ? "reviewer" : "auditor"] }),
    ],
  ])("ends for good when its creator %s", async (name, setAccess) => {
    const [creator, other] = await Array.fromAsync(["creator", "other"], (prefix) =>
      addPerson(`${prefix}-${name.length}@example.com`, ["auditor"]),
    );
    const [own, others] = await Array.fromAsync([creator, other], (person) =>
      addFeedToken(gate, person, { name: "siem" }),
    );
    await changeAccess(gate, OPERATOR, { ...creator, groups: ["audit"] });
    expect(await readWith(own)).toBe("ok");
    const entries = await site.logged(() => setAccess(creator.email, true));
    expect(entries.map(({ type }) => type)).toEqual(["user_changed", "feed_token_revoked"]);
    expect(await codeOf(addFeedToken(gate, creator, { name: "late" }))).toBe("forbidden");
    await setAccess(creator.email, false);
    expect([await readWith(own), await readWith(others)]).toEqual(["unauthorized", "ok"]);
  });

  test("has ended if an earlier release disabled its creator and kept its row", async () => {
    const { kind, ...creator } = await addPerson("leaver@example.com", ["auditor"]);
    const token = await addFeedToken(gate, { kind, ...creator }, { name: "stored" });
    for (const disabled of [true, false]) {
      await gate.log.transact(async (transaction) => {
        await updateAccount(transaction, { ...(await requireAccount(transaction, creator.email)), disabled });
        transaction.append({ type: "user_changed", actor: "operator", ...creator, disabled });
      });
      expect(await readWith(token)).toBe("unauthorized");
    }
    expect((await listFeedTokens(gate, ada))[0]).toMatchObject({ name: "stored", isValid: true, hasEnded: true });
  });
});

test("the rule is not changed by a stale form or proposal, and without it one admin acts alone", async () => {
  const revision = computeRevision(await secondAdminRule(gate, ada));
  const { changeId } = await setSecondAdminRule(gate, ada, { required: false, revision });
  const { email } = await openLink(await invite(gate, ada, { email: "before@example.com", roles: ["reviewer"] }));
  await setSecondAdminRule(gate, OPERATOR, { required: false });

  await confirmAccounts(gate, ada, { accounts: [{ email }] });
  await openLink(await resetPassword(gate, ada, { email }));
  expect(await changeAccess(gate, ada, { email, roles: ["auditor"] })).toMatchObject({ status: "applied" });
  expect(await findActiveUser(gate, email)).toMatchObject({ roles: ["auditor"] });

  expect(await codeOf(setSecondAdminRule(gate, ada, { required: true, revision }))).toBe("conflict");
  await setSecondAdminRule(gate, ada, { required: true });
  expect(await codeOf(site.close(bo, changeId))).toBe("change_stale");
});
