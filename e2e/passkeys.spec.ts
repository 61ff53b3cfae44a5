import { join } from "node:path";
import { POLICY } from "../tests/support/samples";
import { ask, expect, expectAccessible, signIn, test } from "./fixtures";
import { openReview } from "./review-page";

const STEP_UP = "rules: [{ match: { capability: fw.ban }, effect: require_approval, approval: { step_up: true } }]";

test.beforeAll(({ site }) => site.publish(STEP_UP));
test.afterAll(({ site }) => site.publish(POLICY));

async function plugIn(page, transport) {
  const session = await page.context().newCDPSession(page);
  await session.send("WebAuthn.enable");
  const options = {
    protocol: "ctap2",
    transport,
    hasResidentKey: true,
    hasUserVerification: true,
    isUserVerified: true,
  };
  const { authenticatorId } = await session.send("WebAuthn.addVirtualAuthenticator", { options });
  return {
    answers: (enabled) => session.send("WebAuthn.setAutomaticPresenceSimulation", { authenticatorId, enabled }),
    verifies: (isUserVerified) => session.send("WebAuthn.setUserVerified", { authenticatorId, isUserVerified }),
  };
}

async function addPasskey(page) {
  // The page opens its live stream once its scripts run.
  await Promise.all([page.waitForRequest("**/live"), page.goto("/account")]);
  await page.getByRole("button", { name: "Add a passkey" }).click();
  await expect(page.getByRole("list", { name: "Passkeys" })).toBeVisible();
}

test("a passkey is enrolled, signs both verdicts, verifies offline and is reset", async ({ visitAs, site, agent }) => {
  const { page, email } = await visitAs(["reviewer"], { fresh: true });
  const authenticator = await plugIn(page, "internal");
  const [wanted, unwanted, unsigned] = [await ask(agent), await ask(agent), await ask(agent)];
  const review = await openReview(page, wanted);
  await expect(page.getByText("You have no passkey yet")).toBeVisible();
  await expect(review.approve).toBeDisabled();

  await addPasskey(page);
  await expectAccessible(page);

  await openReview(page, wanted);
  await review.approve.click();
  await expect(page.getByText("Signed with a passkey")).toBeVisible();
  expect((await agent.consume(wanted.id, { capability: "fw.ban", args: { ip: "203.0.113.9" } })).status).toBe(200);
  await openReview(page, unwanted);
  await expect(review.reject).toBeEnabled();
  await review.reason.fill("No.");
  await review.reject.click();
  await expect(review.state).toHaveText("Rejected");

  await authenticator.verifies(false);
  await openReview(page, unsigned);
  await review.approve.click();
  await expect(page.getByText("could not verify you")).toBeVisible();
  await expect(review.reject).toHaveAttribute("aria-busy", "false");
  await review.reason.fill("No.");
  await review.reject.click();
  await expect(review.state).toHaveText("Rejected");
  const votes = (await site.entries()).filter(({ type, actor }) => type === "vote" && actor === `user:${email}`);
  expect(votes.map(({ verdict, passkey }) => [verdict, Boolean(passkey)])).toEqual([
    ["approve", true],
    ["reject", true],
    ["reject", false],
  ]);

  const admin = await visitAs(["admin"]);
  await admin.page.goto("/people");
  await admin.page.getByRole("button", { name: `Reset passkeys: ${email}` }).click();
  await admin.page.getByRole("button", { name: "Remove their passkeys" }).click();
  await expect(page.getByRole("button", { name: "Sign in" })).toBeVisible();
  const bundle = join(site.storage.folder, "passkeys.zip");
  await site.run(["export", "--out", bundle]);
  const report = await site.run(["verify", bundle, "--key", await site.run(["key", "show"]), "--json"]);
  expect(JSON.parse(report)).toMatchObject({ ok: true });
});

test("a second passkey is confirmed with the first, which can then be removed", async ({ visitAs }) => {
  const { page } = await visitAs(["reviewer"], { fresh: true });
  const passkeys = page.getByRole("list", { name: "Passkeys" }).getByRole("listitem");
  const first = await plugIn(page, "usb");
  await addPasskey(page);
  await first.answers(false);
  const second = await plugIn(page, "nfc");
  await page.getByRole("button", { name: "Add a passkey" }).click();
  await expect(page.getByText("One more step")).toBeVisible();
  await second.answers(false);
  await first.answers(true);
  await page.getByRole("button", { name: "Confirm" }).click();
  await expect(passkeys).toHaveCount(2);
  await passkeys.first().getByRole("button").click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(passkeys).toHaveCount(1);
  await expect(passkeys.getByRole("button")).toHaveCount(0);
});

for (const [algorithm, kty] of [
  [-7, "EC"],
  [-8, "OKP"],
  [-257, "RSA"],
]) {
  test(`an ${kty} passkey works when its response has no getters`, async ({ visitAs, site, agent }) => {
    const { page, email } = await visitAs(["reviewer"], { fresh: true });
    await plugIn(page, "internal");
    await page.addInitScript((alg) => {
      for (const name of ["getPublicKey", "getPublicKeyAlgorithm", "getAuthenticatorData"])
        delete AuthenticatorAttestationResponse.prototype[name];
      const create = navigator.credentials.create.bind(navigator.credentials);
      navigator.credentials.create = ({ publicKey }) =>
        create({
          publicKey: { ...publicKey, pubKeyCredParams: publicKey.pubKeyCredParams.filter((one) => one.alg === alg) },
        });
    }, algorithm);
    await addPasskey(page);
    const review = await openReview(page, await ask(agent));
    await review.approve.click();
    await expect(page.getByText("Signed with a passkey")).toBeVisible();
    const enrolment = (await site.entries()).find(
      (entry) => entry.type === "passkey_enrolled" && entry.email === email,
    );
    expect(enrolment.public_key.kty).toBe(kty);
  });
}

test("at an address where passkeys cannot work, step-up says why", async ({ page, site, agent }) => {
  const byNumber = site.url.replace("localhost", "127.0.0.1");
  await signIn(page, byNumber, await site.addUser(["reviewer"]));
  await page.goto(`${byNumber}/approvals/${(await ask(agent)).id}`);
  await expect(page.getByText(`Passkeys only work at ${site.url}`)).toBeVisible();
  await expect(page.getByRole("button", { name: "Approve" })).toBeDisabled();
});
