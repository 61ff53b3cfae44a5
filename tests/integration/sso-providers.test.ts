// The claims are shaped as Entra ID and Google document them, and handed over as already validated.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readSettings } from "@/lib/server/config";
import { OPERATOR } from "@/lib/server/services/actor";
import { readFeed } from "@/lib/server/services/feed/read-feed";
import { addFeedToken } from "@/lib/server/services/feed/tokens";
import { findActiveUser, hasAdminBesides } from "@/lib/server/services/people/account";
import { changeAccess, followAdminClaim } from "@/lib/server/services/people/change-user";
import { confirmAccounts } from "@/lib/server/services/people/confirm-accounts";
import { inviteTeam } from "@/lib/server/services/people/invite";
import { resetPassword } from "@/lib/server/services/people/reset-password";
import { resumeSession } from "@/lib/server/services/sessions/session";
import { signIn } from "@/lib/server/services/sessions/sign-in";
import { signInBySso } from "@/lib/server/services/sessions/sign-in-by-sso";
import { codeOf, startGoverned } from "../support/governance";
import { cli } from "../support/process";
import { PASSWORD } from "../support/samples";

let site, gate, ada, bo;
beforeAll(async () => ({ gate, ada, bo } = site = await startGoverned()));
afterAll(() => site.stop());

/** Signs in under these settings, and returns the person or the refusal. The issuer is never contacted. */
async function signInWith(settings, claims, session = undefined) {
  const named = Object.entries({ ISSUER: gate.publicUrl, CLIENT_ID: "id", CLIENT_SECRET: "secret", ...settings });
  const { sso } = readSettings(Object.fromEntries(named.map(([name, value]) => [`COUNTERSIGN_OIDC_${name}`, value])));
  const result = await signInBySso(
    { ...gate, settings: { ...gate.settings, sso } },
    { claims, userAgent: "test", session },
  );
  return typeof result === "string" ? result : resumeSession(gate, result);
}

describe("Entra ID", () => {
  const SETTINGS = { REVIEWERS: "desk", AUDITORS: "audit", GROUPS: "network" };
  const OVERAGE = { _claim_names: { groups: "src1" }, _claim_sources: { src1: { endpoint: "getMemberObjects" } } };
  const signInAs = (sub, claims, settings = {}) =>
    signInWith(
      { ...SETTINGS, ...settings },
      { iss: "entra", sub, email: `${sub}@example.com`, xms_edov: true, ...claims },
    );

  test.each([
    [true, "false", true],
    ["1", "false", true],
    [undefined, "false", false],
    [undefined, "true", true],
    [false, "true", false],
    ["0", "true", false],
  ])("xms_edov %j with TRUST_EMAIL=%s verifies the address: %s", async (xms_edov, TRUST_EMAIL, isVerified) => {
    const result = await signInAs(`${xms_edov}-${TRUST_EMAIL}`, { groups: ["desk"], xms_edov }, { TRUST_EMAIL });
    expect(result).toEqual(isVerified ? expect.objectContaining({ roles: ["reviewer"] }) : "email_unverified");
  });

  test("a group overage is refused by name and strips nothing, while no groups end roles and feed tokens", async () => {
    const kim = await signInAs("kim", { groups: ["desk", "audit", "network"] });
    const { token } = await addFeedToken(gate, kim, { name: "siem" });
    for (const overage of [OVERAGE, { hasgroups: true }]) {
      expect([await signInAs("kim", overage), await signInAs("new", overage)]).toEqual([
        "groups_overage",
        "groups_overage",
      ]);
    }
    expect(await findActiveUser(gate, kim.email)).toEqual({
      ...kim,
      roles: ["auditor", "reviewer"],
      groups: ["network"],
    });
    expect(await codeOf(readFeed(gate, token, {}))).toBe("ok");
    expect(await signInAs("kim", {})).toBe("no_access");
    expect(await codeOf(readFeed(gate, token, {}))).toBe("unauthorized");
    expect(await gate.db.feedToken.count()).toBe(0);
  });

  test("an overage counts only if the settings read the groups", async () => {
    const claims = { ...OVERAGE, roles: ["desk"] };
    expect(await signInAs("lee", claims, { ROLES_CLAIM: "roles" })).toBe("groups_overage");
    expect(await signInAs("lee", claims, { ROLES_CLAIM: "roles", GROUPS: "" })).toMatchObject({ roles: ["reviewer"] });
  });

  test("two admins can assign an account's access in the console, and hand it back", async () => {
    const { email } = await signInAs("max", { groups: ["desk", "audit"] });
    const assignment = await changeAccess(gate, ada, { email, roles: ["reviewer"], overrideClaims: true });
    expect(await signInAs("max", OVERAGE)).toBe("groups_overage");
    await site.close(bo, assignment.changeId);
    for (const claims of [OVERAGE, { groups: ["audit"] }]) {
      expect(await signInAs("max", claims)).toMatchObject({ roles: ["reviewer"] });
    }
    await site.close(bo, (await followAdminClaim(gate, ada, { email })).changeId);
    expect(await signInAs("max", { groups: ["audit"] })).toMatchObject({ roles: ["auditor"] });
  });
});

describe("Google, which sends no groups", () => {
  const signInAs = (sub, claims = {}, session = undefined) =>
    signInWith(
      {},
      { iss: "google", sub, email: `${sub}@example.com`, email_verified: true, hd: "example.com", ...claims },
      session,
    );

  test("an invited and confirmed address gets the assigned access, bound to its first identity", async () => {
    const email = "gia@example.com";
    expect(await signInAs("gia")).toBe("no_access");
    expect(await inviteTeam(gate, ada, { emails: email, roles: ["reviewer"], groups: ["finance"], sso: true })).toEqual(
      [{ email }],
    );
    expect(await signInAs("gia")).toBe("unconfirmed");
    await confirmAccounts(gate, bo, { accounts: [{ email }] });
    expect(await codeOf(resetPassword(gate, ada, { email }))).toBe("conflict");
    expect(await signInAs("gia", { email_verified: false })).toBe("email_unverified");
    expect(await signInAs("gia")).toMatchObject({ email, roles: ["reviewer"], groups: ["finance"] });
    expect(await signInAs("gia", { sub: "another" })).toBe("no_access");
    await changeAccess(gate, OPERATOR, { email, roles: ["auditor"] });
    expect(await signInAs("gia")).toMatchObject({ roles: ["auditor"], groups: [] });
  });

  test("a password account keeps its roles when it connects, and its address alone opens nothing", async () => {
    expect(await signInAs("bo")).toBe("no_access");
    const session = await signIn(gate, { ...bo, password: PASSWORD, clientAddress: "::1", userAgent: "test" });
    expect(await signInAs("bo", {}, session)).toEqual(bo);
    expect(await signInAs("bo")).toEqual(bo);
    expect(await hasAdminBesides(gate, ada.email)).toBe(true);
  });

  test("an admin is invited by two admins or by the operator, and needs no code", async () => {
    const [{ changeId }] = await inviteTeam(gate, ada, { emails: "hal@example.com", roles: ["admin"], sso: true });
    expect(await signInAs("hal")).toBe("no_access");
    await site.close(bo, changeId);
    expect((await site.read(changeId, bo)).signInCode).toBeNull();
    await cli(["user", "invite", "ivy@example.com", "--role", "admin", "--sso"], { env: site.storage.env });
    for (const name of ["hal", "ivy"]) expect(await signInAs(name)).toMatchObject({ roles: ["admin"] });
  });
});
