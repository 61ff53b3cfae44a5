import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { formatVerifierKey, verifierKey } from "../lib/evidence/note";
import { approvedBan, auditPage, marksIn } from "./audit-page";
import { expect, expectAccessible, siteFixture, test as base } from "./fixtures";

// These tests damage their site, so they share it with no others.
const test = base.extend({ site: siteFixture() });

async function openLog(visitAs) {
  const { page } = await visitAs(["auditor"]);
  const audit = auditPage(page);
  await page.goto("/audit");
  await audit.expectVerified();
  return { page, audit };
}

async function confirm(page, label) {
  await page.getByRole("button", { name: `${label}…` }).click();
  await page.getByRole("dialog").getByRole("button", { name: label }).click();
}

test("a logged rotation is followed, and a key that nothing vouches for must be trusted by hand", async ({
  visitAs,
  site,
}) => {
  const { page, audit } = await openLog(visitAs);
  await confirm(page, "Confirm the key");
  await expect(audit.verdict).not.toContainText("not confirmed");
  await site.run(["key", "rotate"]);
  await page.reload();
  await audit.expectVerified();
  await expect(audit.verdict).toContainText("The signing key has changed");

  const stranger = formatVerifierKey(verifierKey("example.com/log", new Uint8Array(32).fill(7)));
  await page.evaluate((key) => {
    const memory = JSON.parse(localStorage.getItem("countersign.witness"));
    localStorage.setItem("countersign.witness", JSON.stringify({ ...memory, key }));
  }, stranger);
  for (let visit = 0; visit < 2; visit++) {
    await page.reload();
    await audit.expectAlarm("a key that this browser does not know");
  }
  expect(await marksIn(audit.rows.first())).toContain("Checkpoint signature: FAILED");
  await expectAccessible(page);
  await confirm(page, "Trust this key");
  await audit.expectVerified();
});

test("a rollback is caught, also once the log has grown past its old size", async ({ visitAs, site, agent }) => {
  test.skip(Boolean(site.storage.env.DATABASE_URL), "It copies the embedded database's folder.");
  const { page, audit } = await openLog(visitAs);
  await page.goto("about:blank");
  const { dataDir, folder } = site.storage;
  await site.restart(() => cpSync(dataDir, join(folder, "earlier"), { recursive: true }));
  const decide = async (count) => {
    while (count-- > 0) await agent.decide({ capability: "fw.list" });
  };
  await decide(5);
  await page.goto("/audit");
  await audit.expectVerified();
  await page.goto("about:blank");

  await site.restart(() => {
    // As when the whole machine is rolled back. The server would refuse to start beside its second checkpoint.
    rmSync(site.storage.env.COUNTERSIGN_STATE_DIR, { recursive: true });
    rmSync(dataDir, { recursive: true });
    cpSync(join(folder, "earlier"), dataDir, { recursive: true });
  });
  await page.goto("/audit");
  await audit.expectAlarm("The log has been rolled back");
  await decide(10);
  await page.reload();
  await audit.expectAlarm("The log has been rewritten");
  await confirm(page, "Accept this history");
  await audit.expectVerified();
});

test("an erased intention is shown as erased, and every kind of tampering as a failure", async ({
  visitAs,
  site,
  agent,
}) => {
  test.slow();
  const list = async () => (await agent.decide({ capability: "fw.list", args: { zone: "lan" } })).body.log_index;
  const erased = await list();
  await site.run(["erase", "--older-than", "0s"]);
  const reviewer = (await visitAs(["reviewer"])).page;
  const { log_index: voteless } = await approvedBan(agent, reviewer, "203.0.113.9");
  await reviewer.close();
  const [blanked, edited, garbled, sound] = [await list(), await list(), await list(), await list()];
  const { page, audit } = await openLog(visitAs);
  await page.goto(`/audit/${erased}`);
  await audit.expectVerified();
  await expect(page.getByText("The intention has been erased")).toBeVisible();
  await page.goto("about:blank");

  await site.restart(() =>
    site.sql(`DO $$ BEGIN
      SET LOCAL session_replication_role = replica;
      UPDATE log_batches SET attachments = NULL WHERE first_index = ${blanked};
      UPDATE log_batches SET entries = replace(entries, '"allow"', '"block"') WHERE first_index = ${edited};
      UPDATE log_batches SET entries = '<img src=x>' || entries WHERE first_index = ${garbled};
      DELETE FROM log_entries WHERE type = 'vote';
    END $$`),
  );
  await page.goto("/audit");
  await audit.expectAlarm(`Entry ${edited} failed`);
  const failuresOf = async (index) =>
    (await marksIn(page.getByTestId(`entry-${index}`))).flatMap((mark) => /(.*): FAILED/.exec(mark)?.[1] ?? []);
  expect(await failuresOf(blanked)).toEqual(["Intention"]);
  expect(await failuresOf(edited)).toEqual(["Record digest", "Inclusion proof"]);
  expect(await failuresOf(garbled)).toEqual(["Schema", "Inclusion proof"]);
  expect(await failuresOf(sound)).toEqual([]);
  expect(await failuresOf(erased)).toEqual([]);
  await expectAccessible(page);

  await page.goto(`/audit/${garbled}`);
  await audit.expectAlarm(`Entry ${garbled} failed`);
  await expect(page.getByTestId("entry-bytes")).toContainText("<img src=x>");
  await page.goto(`/audit/${voteless}`);
  await audit.expectAlarm("does not follow from those before it");
  await page.getByRole("button", { name: "Check the whole log" }).click();
  await expect(page.getByTestId("log-check").getByRole("link").first()).toHaveText(`Entry ${voteless + 1}`);
  await expectAccessible(page);

  await page.route("**/audit/policies/1", (route) => route.fulfill({ body: '{"rules":[{"id":"forged"}]}' }));
  await page.goto(`/audit/${sound}`);
  await audit.expectAlarm("does not hash to the digest that the decision cites");
  await expect(page.getByText("forged")).toHaveCount(0);
});
