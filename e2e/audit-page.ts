import { expect } from "./fixtures";

/** The parts of the audit pages that tests use. */
export function auditPage(page) {
  const verdict = page.getByTestId("verification");
  return {
    verdict,
    rows: page.getByRole("group", { name: "Log entries" }).locator("tbody tr"),
    steps: page.getByRole("list", { name: "Timeline" }).getByRole("listitem"),
    card: (name) => page.locator("section").filter({ has: page.getByRole("heading", { name }) }),
    expectVerified: () => expect(verdict).toContainText("Verified in this browser"),
    async expectAlarm(text) {
      await expect(verdict.getByRole("alert")).toContainText(text);
      await expect(verdict).not.toContainText("Verified");
    },
  };
}

/** The names of the check marks that can be seen inside `scope`. */
export function marksIn(scope) {
  return scope.getByRole("img").evaluateAll((marks) => marks.map((mark) => mark.ariaLabel));
}

/** Has `reviewer` approve a ban of `ip`, and the agent use the approval. Resolves to the decision's answer. */
export async function approvedBan(agent, reviewer, ip, reason = "") {
  const ban = { capability: "fw.ban", args: { ip } };
  const { body } = await agent.decide(ban);
  await reviewer.goto(`/approvals/${body.approval.id}`);
  await reviewer.getByLabel("Reason").fill(reason);
  await reviewer.getByRole("button", { name: "Approve" }).click();
  await expect(reviewer.getByTestId("approval-state")).toHaveText("Approved");
  expect((await agent.consume(body.approval.id, { ...ban, args: { ip: "10.0.0.1" } })).status).toBe(409);
  expect((await agent.consume(body.approval.id, ban)).status).toBe(200);
  return body;
}
