import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { OPERATOR } from "@/lib/server/services/actor";
import { publishPolicy, rollBackPolicy } from "@/lib/server/services/policy/publish-policy";
import { listVersions, readVersion } from "@/lib/server/services/policy/read-version";
import { ALLOW_WIPE, codeOf, file } from "../support/governance";
import { startInstance } from "../support/instance";
import { cli } from "../support/process";
import { CATALOG, POLICY } from "../support/samples";

const SHADOWED = `rules:
  - { match: { capability: "fw.*" }, effect: allow }
  - { match: { capability: fw.wipe }, effect: block }`;
const DEAD_GLOB = "rules: [{ match: { capability: fw.wype }, effect: block }]";
const FAILING_TEST = `${ALLOW_WIPE}\ntests: [{ name: no wiping, capability: fw.wipe, expect: block }]`;

let instance, gate, admin;
beforeAll(async () => {
  ({ gate } = instance = await startInstance());
  admin = await instance.addUser("admin@example.com", ["admin"]);
});
afterAll(() => instance.stop());

test.each([
  ["a shadowed restriction", SHADOWED, [], 1, /line 3: shadowed_rule/],
  ["an accepted finding", SHADOWED, ["--accept-findings"], 0, /^$/],
  ["a dead glob, even if accepted", DEAD_GLOB, ["--accept-findings"], 1, /dead_glob/],
  ["a failing test, even if accepted", FAILING_TEST, ["--accept-findings"], 1, /no wiping/],
  ["a file that is no policy", "rules: [{ efect: allow }]", [], 2, /policy\.yml:1:/],
  ["a file that is not text", Buffer.from([0xff, 0xfe, 0x72]), [], 2, /Cannot read/],
])("policy publish with %s", async (_, text, flags, code, message) => {
  const path = join(instance.storage.folder, "policy.yml");
  writeFileSync(path, text);
  const { version } = await readVersion(gate, admin);
  const result = await cli(["policy", "publish", path, ...flags], { env: instance.storage.env });
  expect(result).toMatchObject({ code, stderr: expect.stringMatching(message) });
  expect((await readVersion(gate, admin)).version).toBe(code === 0 ? version + 1 : version);
});

test("a policy is checked against the catalog in force when it commits", async () => {
  // The import takes the log's lock first, but commits after the publish has made its early check.
  const early = await gate.log.configuration();
  const importing = instance.importCatalog(CATALOG.replace("  - name: wipe\n", ""));
  const configuration = vi.fn(() => gate.log.configuration()).mockResolvedValueOnce(early);
  const log = { configuration, read: (work) => gate.log.read(work), reconfigure: (work) => gate.log.reconfigure(work) };
  expect(await codeOf(publishPolicy({ ...gate, log }, OPERATOR, { file: file(ALLOW_WIPE) }))).toBe("policy_refused");
  await importing;
  await instance.importCatalog(CATALOG);
});

test("a publish from an outdated base conflicts", async () => {
  const { version } = await instance.publish(POLICY);
  expect(await codeOf(publishPolicy(gate, admin, { file: file(POLICY), baseVersion: version - 1 }))).toBe("conflict");
});

test("a roll-back is a new version with the old file, comments and digest", async () => {
  const source = `# Kept as written.\r\n${ALLOW_WIPE}`;
  const old = await publishPolicy(gate, admin, { file: file(source), note: " First try. " });
  await instance.publish(POLICY);
  const restored = await rollBackPolicy(gate, admin, { version: old.version, note: "Back." });
  expect(restored).toMatchObject({ version: old.version + 2, digest: old.digest });
  expect((await readVersion(gate, admin)).source).toBe(source);
  expect((await listVersions(gate, admin)).versions.slice(0, 3)).toMatchObject([
    { author: "user:admin@example.com", note: "Back.", restores: old.version },
    { author: "operator", note: null, ruleCount: 6 },
    { note: "First try.", digest: old.digest },
  ]);
  expect(await codeOf(rollBackPolicy(gate, admin, { version: 9999 }))).toBe("not_found");
});

test("paging lists every version once", async () => {
  for (let count = 0; count < 50; count++) await instance.publish(POLICY);
  const first = await listVersions(gate, admin);
  const second = await listVersions(gate, admin, { before: first.next });
  const listed = [...first.versions, ...second.versions].map(({ version }) => version);
  expect(listed).toEqual(Array.from({ length: first.live }, (_, at) => first.live - at));
  expect(second.next).toBeNull();
});

test("a version cannot be changed, and one edited past the trigger is neither shown nor restored", async () => {
  const edit = "UPDATE policy_versions SET source = replace(source, 'block', 'allow') WHERE version = 1";
  await expect(gate.db.$executeRawUnsafe(edit)).rejects.toThrow(/append-only/);
  await instance.tamper(edit);
  expect(await codeOf(readVersion(gate, admin, { version: 1 }))).toBe("integrity_failure");
  expect(await codeOf(rollBackPolicy(gate, admin, { version: 1 }))).toBe("integrity_failure");
});

test("a task that throws fails alone, and the policy thread starts again", async () => {
  const [broken, next] = [gate.policyThread.run("readPolicy", null), gate.policyThread.run("readPolicy", ALLOW_WIPE)];
  await expect(broken).rejects.toThrow();
  expect(await next).toMatchObject({ policy: { rules: [{ id: "wipes" }] } });
});
