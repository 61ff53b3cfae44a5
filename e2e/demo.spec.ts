import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, submitSignIn, test } from "./fixtures";

test.use({ baseURL: undefined });

test("the demo says what is simulated, and its run finishes once the visitor approves", async ({ page }) => {
  test.slow();
  const demo = spawn(process.execPath, ["--import", "tsx", "examples/demo/main.ts"]);
  const exited = once(demo, "exit");
  let printed = "";
  for (const stream of [demo.stdout, demo.stderr]) stream.on("data", (text) => (printed += text));
  try {
    await expect
      .poll(() => printed, { timeout: 60_000 })
      .toContain("firewall are simulated, and the model is a script");
    await page.goto(/http\S+\/runs\/\S+/.exec(printed)[0]);
    await submitSignIn(page, "reviewer@example.com", /Password: +(\S+)/.exec(printed)[1]);
    await expect(page.getByText("the model is a script and the firewall is simulated")).toBeVisible();
    await page.getByRole("link", { name: "Open the approval" }).click();
    await page.getByRole("button", { name: "Approve" }).click();
    await expect(page.getByTestId("approval-state")).toHaveText("Consumed");
    await page.getByRole("link", { name: "Open the run" }).click();
    await expect(page.getByTestId("run-status")).toHaveText("Completed");
    await page.goto("about:blank");
  } finally {
    demo.kill();
    await exited;
  }
});
