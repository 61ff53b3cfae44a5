/** The parts of `/approvals/{id}` that tests use. Buttons are matched loosely, so that a second one would fail. */
export function reviewPage(page) {
  return {
    approve: page.getByRole("button", { name: "Approve" }),
    reject: page.getByRole("button", { name: "Reject" }),
    reason: page.getByLabel("Reason"),
    hash: page.getByTestId("intention-hash"),
    state: page.getByTestId("approval-state"),
    args: page.getByRole("list", { name: "Arguments" }),
  };
}

export async function openReview(page, approval) {
  await page.goto(`/approvals/${approval.id}`);
  return reviewPage(page);
}

/** Keeps a page from hearing of changes, as a tab does that has just lost its connection. */
export function silenceLiveUpdates(page) {
  return page.route("**/live", () => {});
}
