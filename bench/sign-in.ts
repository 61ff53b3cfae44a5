import { chromium, type Page } from "@playwright/test";
import { launchOptions } from "@/e2e/browser";
import type { Scope } from "./measure";

/** A browser that is signed in until the scope ends, and its cookie for requests made without it. */
export async function signIn(
  scope: Scope,
  origin: string,
  { email, password }: { email: string; password: string },
): Promise<{ page: Page; cookie: string }> {
  const browser = await chromium.launch(await launchOptions());
  scope.defer(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${origin}/login?next=/account`, { waitUntil: "networkidle" });
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.waitForURL(`${origin}/account`);
  return { page, cookie: (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ") };
}
