import { freePort } from "../scripts/scratch-postgres";
import { expect, expectAccessible, signIn, submitSignIn, test as base } from "./fixtures";
import { startProvider } from "./provider";
import { startSite } from "./site";

let provider;
const test = base.extend({
  site: [
    async ({}, provide) => {
      const port = await freePort();
      provider = await startProvider(`http://localhost:${port}`);
      const access = { ADMINS: "ops", REVIEWERS: "desk", AUDITORS: "audit", GROUPS: "network=noc", NAME: "Example ID" };
      const env = Object.fromEntries(
        Object.entries(access).map(([name, value]) => [`COUNTERSIGN_OIDC_${name}`, value]),
      );
      const site = await startSite({ port, env: { ...provider.env, ...env } });
      await provide(site);
      await site.stop();
      provider.stop();
    },
    { scope: "worker", timeout: 120_000 },
  ],
});

const person = (sub, groups, more = {}) => ({
  sub,
  email: `${sub}@example.com`,
  email_verified: true,
  groups,
  ...more,
});
const alertOf = (page) => page.getByRole("main").getByRole("alert");

async function arrive(page, claims) {
  provider.arriving = claims;
  await page.context().clearCookies();
  await page.goto("/login?next=/account");
  await page.getByRole("button", { name: "Continue with Example ID" }).click();
}

test("roles and groups come from the claims at each sign-in", async ({ page, site }) => {
  await arrive(page, person("kim", ["desk", "noc", "unmapped"]));
  await expect(page).toHaveURL(/\/account$/);
  await expect(page.getByRole("definition")).toHaveText(["reviewer", "network"]);
  await expect(page.getByLabel("Current password")).toHaveCount(0);
  await expectAccessible(page);

  await arrive(page, person("kim", ["audit"], { email: "renamed@example.com" }));
  await expect(page.getByRole("definition")).toHaveText(["auditor", "None"]);
  await expect(page.getByRole("main")).toContainText("kim@example.com");
  expect(await site.entries()).toContainEqual(
    expect.objectContaining({ type: "user_changed", actor: "system", email: "kim@example.com", roles: ["auditor"] }),
  );
});

test("no role, an unverified email, another's email and a cancelled sign-in each say why and open nothing", async ({
  page,
  site,
}) => {
  const email = await site.addUser(["admin"]);
  for (const [claims, cause] of [
    [person("staff", ["staff"]), "gives you no role"],
    [person("posing", ["ops"], { email, email_verified: false }), "did not give a verified email"],
    [person("namesake", ["ops"], { email }), "already has an account here"],
    [undefined, "was cancelled"],
  ]) {
    await arrive(page, claims);
    await expect(alertOf(page)).toContainText(cause);
    expect((await page.request.get("/live")).status()).toBe(401);
  }
  await expectAccessible(page);
});

test("Entra's xms_edov verifies an address, and its group overage strips no role", async ({ page, site }) => {
  const email = "entra@example.com";
  const arriveWith = (claims) => arrive(page, { sub: "entra", idToken: { email, xms_edov: true, ...claims } });
  await arriveWith({ groups: ["desk"] });
  await expect(page.getByRole("definition")).toHaveText(["reviewer", "None"]);
  await arriveWith({ _claim_names: { groups: "src1" }, _claim_sources: { src1: { endpoint: site.url } } });
  await expect(alertOf(page)).toContainText("you are in too many");
  expect(await site.run(["user", "list"])).toContain(`${email}\tactive\tsso\treviewer`);
});

test("the provider's answer works only in the browser that asked for it", async ({ page, request }) => {
  const answered = page.waitForRequest(/\/api\/auth\/callback\/sso/);
  await arrive(page, person("lou", ["desk"]));
  await expect(page).toHaveURL(/\/account$/);
  const response = await request.get((await answered).url(), { maxRedirects: 0 });
  expect(response.headers().location).toContain("/login?error=");
  expect((await request.get("/live")).status()).toBe(401);
});

test("a person connects their own password account, and its password ends", async ({ page, site }) => {
  const email = await site.addUser(["auditor"]);
  await signIn(page, site.url, email);
  const connect = page.getByRole("button", { name: "Connect Example ID" });
  provider.arriving = person("owner", ["desk"]);
  await connect.click();
  await expect(alertOf(page)).toContainText("another email address");
  provider.arriving = person("owner", ["desk"], { email });
  await connect.click();
  await expect(page.getByText("You have no password here.")).toBeVisible();
  await page.getByRole("button", { name: "Sign out" }).click();
  await submitSignIn(page, email);
  await expect(alertOf(page)).toContainText("The email or the password is wrong.");
});

test("news that arrives on the way to the provider does not disturb the page", async ({ page, site }) => {
  const email = await site.addUser(["auditor"]);
  await signIn(page, site.url, email);
  provider.arriving = person("slow", ["desk"], { email });
  await page.route(`${provider.env.COUNTERSIGN_OIDC_ISSUER}/auth?*`, async (route) => {
    const redrawn = page.waitForResponse(/\/account\?_rsc=/);
    await site.addAgent();
    await redrawn;
    await route.continue();
  });
  await page.getByRole("button", { name: "Connect Example ID" }).click();
  await expect(page.getByText("You have no password here.")).toBeVisible();
});
