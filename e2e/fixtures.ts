import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { PASSWORD } from "../tests/support/samples";
import { launchOptions } from "./browser";
import { startSite } from "./site";

export { expect, PASSWORD };

export async function submitSignIn(page, email, password = PASSWORD) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
}

export async function signIn(page, url, email) {
  await page.goto(`${url}/login?next=/account`);
  await submitSignIn(page, email);
  await expect(page.getByRole("heading", { name: "Account" })).toBeVisible();
}

/** No axe violation in either theme, and no sideways scrolling on a phone. */
export async function expectAccessible(page) {
  const size = page.viewportSize();
  for (const [colorScheme, viewport] of [
    ["dark", { width: 390, height: 844 }],
    ["light", size],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(" ")}`)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(viewport.width);
  }
}

/** Puts a request in the queue and resolves to its approval. */
export async function ask(agent, proposal = {}) {
  const { body } = await agent.decide({ capability: "fw.ban", args: { ip: "203.0.113.9" }, ...proposal });
  expect(body).toMatchObject({ decision: "require_approval" });
  return body.approval;
}

/** A `site` fixture. Tests that extend `test` with a new one share their site with no others. */
export function siteFixture(prepare = async (site) => site) {
  return [
    async ({}, provide) => {
      const site = await startSite();
      await prepare(site);
      await provide(site);
      await site.stop();
    },
    { scope: "worker", timeout: 120_000 },
  ];
}

export const test = base.extend({
  launchOptions: [async ({}, provide) => provide(await launchOptions()), { scope: "worker" }],

  /** Shared by a worker's tests, with the sample catalog and policy. A test that changes those puts them back. */
  site: siteFixture(),

  /** Shared too. */
  agent: [async ({ site }, provide) => provide(await site.addAgent()), { scope: "worker" }],

  /** One signed-in person for each set of roles and groups, because signing in is slow on purpose. */
  regulars: [async ({}, provide) => provide(new Map()), { scope: "worker" }],

  baseURL: ({ site }, provide) => provide(site.url),

  /** A test fails on any console error that matches none of the patterns that it pushes here. */
  expectedErrors: ({}, provide) => provide([]),

  /** Makes the console errors of a browser context count. */
  watchErrors: async ({ expectedErrors }, provide) => {
    const errors = [];
    await provide((context) => {
      context.on("weberror", (failure) => errors.push(failure.error().message));
      context.on(
        "console",
        (message) => message.type() === "error" && errors.push(`${message.text()} ${message.location().url}`),
      );
      return context;
    });
    expect(errors.filter((text) => !expectedErrors.some((pattern) => pattern.test(text)))).toEqual([]);
  },

  context: ({ context, watchErrors }, provide) => provide(watchErrors(context)),

  /**
   * `const { page, email } = await visitAs(["reviewer"], { groups })` opens a signed-in browser. Pass `fresh: true`
   * for a person whom the test may change, or `email` for another session of the same person.
   */
  visitAs: async ({ browser, site, regulars, watchErrors }, provide) => {
    const contexts = [];
    await provide(async (roles, { groups = [], fresh = false, email: given = undefined } = {}) => {
      const key = fresh || given ? undefined : JSON.stringify([roles, groups]);
      const regular = regulars.get(key);
      const context = watchErrors(await browser.newContext({ storageState: regular?.state }));
      contexts.push(context);
      const page = await context.newPage();
      if (regular) return { page, email: regular.email };
      const email = given ?? (await site.addUser(roles, groups));
      await signIn(page, site.url, email);
      if (key) regulars.set(key, { email, state: await context.storageState() });
      return { page, email };
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});
