import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { auditPage } from "./audit-page";
import { expect, expectAccessible, test } from "./fixtures";

/** Presses Download in the open dialog, and resolves to the saved file's path. */
async function download(page, format) {
  await page.getByLabel("Format").selectOption(format);
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("dialog").getByRole("button", { name: "Download" }).click(),
  ]);
  const path = test.info().outputPath(file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

async function openVerifier(page, key) {
  await page.goto("/verify", { waitUntil: "networkidle" });
  await page.getByLabel("Verifier key").fill(key);
  return {
    finding: page.getByTestId("finding"),
    choose: (files) => page.getByLabel("Choose files").setInputFiles(files),
  };
}

test("exports follow the filter, hold intentions only when asked, and verify without sign-in", async ({
  visitAs,
  site,
  page: stranger,
}) => {
  const agent = await site.addAgent();
  const { body } = await agent.decide({ capability: "fw.list", args: { host: "a-private-host" } });
  const { page, email } = await visitAs(["auditor"]);
  const open = (name = "Export") => page.getByRole("button", { name, exact: true }).click();
  await page.goto(`/audit?agent=${agent.name}&type=decision`);
  await auditPage(page).expectVerified();

  await open();
  await expect(page.getByRole("dialog")).toContainText("proves inclusion, not completeness");
  await expectAccessible(page);
  const bundle = await download(page, "bundle");
  for (const format of ["jsonl", "ocsf"]) {
    await open();
    const text = readFileSync(await download(page, format), "utf8");
    expect(JSON.stringify(JSON.parse(text))).toContain(body.record.decision_id);
    expect(text).not.toContain("a-private-host");
  }
  await open();
  await page.getByLabel("Include intentions").check();
  const rows = parse(readFileSync(await download(page, "csv")), { bom: true, columns: true });
  expect(rows).toMatchObject([
    { index: String(body.log_index), attachment: expect.stringContaining("a-private-host") },
  ]);
  await page.goto(`/audit/${body.log_index}`);
  await auditPage(page).expectVerified();
  await open("Export the evidence");
  await expect(page.getByLabel("Format")).toHaveValue("bundle");
  await expect(page.getByRole("dialog")).toContainText(await site.run(["key", "show"]));
  const record = await download(page, "records");

  await page.goto("/audit?agent=nobody");
  await auditPage(page).expectVerified();
  await open();
  await page.getByRole("button", { name: "Download" }).click();
  await expect(page.getByRole("dialog")).toContainText("No entry matches, so nothing was exported.");
  const logged = (await site.entries()).filter(({ type, actor }) => type === "exported" && actor === `user:${email}`);
  expect(logged.map(({ format }) => format)).toEqual(["bundle", "jsonl", "ocsf", "csv", "records"]);

  const { finding, choose } = await openVerifier(stranger, await site.run(["key", "show"]));
  const requests = [];
  stranger.on("request", (request) => requests.push(request.url()));
  await choose(bundle);
  await expect(finding).toContainText(/Verified: 1 of the \d+ entries.*inclusion and not completeness/);
  await choose(record);
  await expect(finding).toContainText("Verified: 1 decision record.");
  expect(requests.filter((url) => !url.includes("/_next/static/"))).toEqual([]);
  await expectAccessible(stranger);
});

test("the verify page checks a folder, and names what is wrong with a damaged one", async ({ site, agent, page }) => {
  const since = await site.run(["checkpoint"]);
  await agent.decide({ capability: "fw.list" });
  const folder = test.info().outputPath("bundle");
  await site.run(["export", "--out", folder]);
  const { finding, choose } = await openVerifier(page, "");
  const chooseFolder = () => page.getByLabel("Choose a folder").setInputFiles(folder);
  await chooseFolder();
  await expect(finding).toContainText("A key found in a bundle is never trusted.");
  await page.getByLabel("Verifier key").fill(await site.run(["key", "show"]));
  await page.getByText("An earlier checkpoint, or").click();
  await page.getByLabel("Earlier checkpoint").fill(since);
  await page.getByRole("button", { name: "Verify" }).click();
  await expect(finding).toContainText(/Verified: all.*extends the earlier checkpoint/);

  const entries = join(folder, "entries.jsonl");
  writeFileSync(entries, readFileSync(entries, "utf8").replace('"namespace":"fw"', '"namespace":"fx"'));
  await chooseFolder();
  await expect(finding.getByRole("alert")).toContainText(/FAILED \(entry_changed\) at entries.jsonl, line \d/);
  await choose({ name: "empty.zip", mimeType: "application/zip", buffer: Buffer.alloc(0) });
  await expect(finding.getByRole("alert")).toContainText("The zip file is broken");
  await expectAccessible(page);
});

test("a dropped record fails if it was edited, or has lost its signature", async ({ site, agent, page }) => {
  const { body } = await agent.decide({ capability: "fw.list" });
  const folder = test.info().outputPath("records");
  await site.run(["export", "--out", folder, "--format", "records", "--decision", body.record.decision_id]);
  const files = readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]);
  const { finding } = await openVerifier(page, await site.run(["key", "show"]));
  async function drop(dropped) {
    const dataTransfer = await page.evaluateHandle((all) => {
      const transfer = new DataTransfer();
      for (const [name, text] of all) transfer.items.add(new File([text], name));
      return transfer;
    }, dropped);
    await page.getByTestId("drop-zone").dispatchEvent("drop", { dataTransfer });
  }

  await drop(files.map(([name, text]) => [name, `\uFEFF${text}\r\n`]));
  await expect(finding).toContainText("Verified: 1 decision record.");
  await drop(files.map(([name, text]) => [name, text.replace('"allow"', '"block"')]));
  await expect(finding).toContainText("FAILED (record_hash_mismatch)");
  await drop(files.map(([name, text]) => [name, text.replace('"1.0.0"', '"2.0.0"')]));
  await expect(finding).toContainText("It was not interpreted");
  await drop(files.filter(([name]) => !name.endsWith(".sig")));
  await expect(finding).toContainText("It has no signature");
});
