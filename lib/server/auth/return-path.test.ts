import { expect, test } from "vitest";
import { returnPath, signInPath } from "./return-path";

test.each([
  "https://other.test/",
  "//other.test",
  "/\\other.test",
  "/\t/other.test",
  "/.//other.test",
  "javascript:1",
  "//",
  "/login",
  "",
  undefined,
  ["/a"],
])("%j leads to the start page", (wanted) => expect(returnPath(wanted)).toBe("/"));

test("a page of the console is kept with its filters", () => {
  expect(signInPath("/approvals?state=expired&_rsc=1")).toBe("/login?next=%2Fapprovals%3Fstate%3Dexpired");
  expect(signInPath("/")).toBe("/login");
});
