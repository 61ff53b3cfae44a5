import { expect, test } from "vitest";
import { differencesBetween, previewOf } from "./preview";
import { MASK, maskSecrets } from "./secrets";

// Put together here, so that no scanner takes this file for a leak.
const like = (prefix, length = 30) => prefix + "a1B2c3".repeat(10).slice(0, length);

test.each([
  [
    { password: "x", db_Password: 1234, apiKey: "k" },
    { password: MASK, db_Password: MASK, apiKey: MASK },
  ],
  [{ credentials: { user: "ana", keys: ["k"] } }, { credentials: { user: MASK, keys: [MASK] } }],
  ["postgres://ana:hunter2@db.example.com/a", `postgres://ana:${MASK}@db.example.com/a`],
  ["PGPASSWORD=hunter2 psql; rm -rf /", `PGPASSWORD=${MASK} psql; rm -rf /`],
  ['{"client_secret": "hunter2"}', `{"client_secret": "${MASK}"}`],
  ["ALTER ROLE a PASSWORD 'two words'; DROP TABLE t", `ALTER ROLE a PASSWORD '${MASK}'; DROP TABLE t`],
  ["login --token hunter2 --force", `login --token ${MASK} --force`],
  [`Authorization: Bearer ${like("")}`, `Authorization: Bearer ${MASK}`],
  [`use ${like("ghp_")} or ${like("sk-")}`, `use ${MASK} or ${MASK}`],
  [`${like("eyJ")}.${like("")}.${like("")}`, MASK],
  [`-----BEGIN PRIVATE KEY-----\n${like("")}\n-----END`, `-----BEGIN PRIVATE KEY-----\n${MASK}-----END`],
])("masks %j", (value, expected) => {
  expect(maskSecrets(value).value).toEqual(expected);
});

test.each([
  { max_tokens: 100, next_page_token: "abc", key: "a/b.txt", password: "", use_password: true, shipping: "fast" },
  "Reset the password: the user forgot it. Basic authentication. Basic understanding.",
  "https://example.com:8443/task-list-of-many-different-things",
  "TOKEN=$(cat file) run",
  JSON.parse('{"__proto__":{"constructor":1}}'),
])("leaves %j as it is", (value) => {
  const masked = maskSecrets(value);
  expect([JSON.stringify(masked.value), masked.count]).toEqual([JSON.stringify(value), 0]);
});

test("a preview masks before it cuts, and shows where it cut", () => {
  expect(previewOf({ b: 22, a: "22", c: { token: "t" } })).toBe(`a: "22", b: 22, c: {"token":"${MASK}"}`);
  expect(previewOf({ run: `${"x".repeat(60)} ${like("ghp_")}` })).not.toContain("ghp_");
  expect(previewOf({ run: `ls${" ".repeat(5000)}; rm x` })).toMatch(/…"$/);
});

test("differences are found by path and type, far into a text, and in secrets without telling them", () => {
  const long = "x".repeat(500);
  const before = { same: [1], to: { port: 22 }, sql: `${long} LIMIT 1`, password: "one", gone: null };
  const after = { same: [1], to: { port: "22" }, sql: `${long} LIMIT 9`, password: "two", constructor: 1 };
  expect(differencesBetween(before, after).listed).toEqual([
    { path: "constructor", before: null, after: "1" },
    { path: "gone", before: "null", after: null },
    { path: "password", before: `"${MASK}"`, after: `"${MASK}"` },
    { path: "sql", before: expect.stringMatching(/^"…x+ LIMIT 1"$/), after: expect.stringMatching(/LIMIT 9"$/) },
    { path: "to.port", before: "22", after: '"22"' },
  ]);
});
