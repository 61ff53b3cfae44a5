import { afterAll, beforeAll, expect, test } from "vitest";
import { addCapabilities } from "@/lib/server/services/catalog/add-capabilities";
import { browseCatalog, readCapability } from "@/lib/server/services/catalog/browse-catalog";
import { importCatalog, previewCatalog } from "@/lib/server/services/catalog/import-catalog";
import { namespaceFile } from "@/lib/server/services/catalog/namespace-file";
import { removeNamespace } from "@/lib/server/services/catalog/remove-namespace";
import { unknownCapabilities } from "@/lib/server/services/hits/rule-hits";
import { tallyDecisions } from "@/lib/server/services/hits/tally";
import { codeOf, file } from "../support/governance";
import { startInstance } from "../support/instance";
import { CATALOG, POLICY } from "../support/samples";

let instance, gate, admin, agent;
beforeAll(async () => {
  const policy = `${POLICY}  - { id: some, match: { capability: "fw.unr*", agent: "ci-*" }, effect: allow }`;
  ({ gate } = instance = await startInstance({
    catalog: `${CATALOG}  - { name: spare, description: Left Over }`,
    policy,
  }));
  admin = await instance.addUser("admin@example.com", ["admin"]);
  agent = await instance.addAgent();
});
afterAll(() => instance.stop());

const names = async (filter) => (await browseCatalog(gate, admin, filter)).rows.map(({ name }) => name);

test("capabilities are found by words and by how far rules cover them", async () => {
  expect(await names({ search: " over  FW.s" })).toEqual(["fw.spare"]);
  expect(await names({ toDefault: "all" })).toEqual(["fw.spare"]);
  expect(await names({ toDefault: "some" })).toEqual(["fw.unruled"]);
  expect(await names({ namespace: "f" })).toEqual([]);
  expect(await readCapability(gate, admin, { name: "fw.ban" })).toMatchObject({
    rules: [{ index: 2, rule: { id: "bans" } }],
    toDefault: "none",
  });
});

test("paging lists each of many capabilities once", async () => {
  const capabilities = Array.from({ length: 250 }, (_, at) => ({ name: `tool_${at}` }));
  await instance.importCatalog(JSON.stringify({ agent: "many", capabilities }));
  const listed = [];
  for (let after = ""; after !== null;) {
    const { rows, next } = await browseCatalog(gate, admin, { namespace: "many", after });
    listed.push(...rows.map(({ name }) => name));
    after = next;
  }
  expect(listed).toEqual(capabilities.map(({ name }) => `many.${name}`).sort());
});

test("a preview names each change, changes nothing, and holds only for the catalog that it saw", async () => {
  const text = CATALOG.replace("[port]", "[]").replace("unruled", "unread");
  const files = [file(text)];
  const { effects, waits, previewedAt } = await previewCatalog(gate, admin, { files });
  expect(waits).toBe(false);
  expect(effects[0].changes).toEqual([
    { capability: "fw.open_port", kind: "changed", openedBy: null },
    { capability: "fw.unread", kind: "added", openedBy: "some" },
    { capability: "fw.unruled", kind: "removed", openedBy: null },
    { capability: "fw.spare", kind: "removed", openedBy: null },
  ]);
  expect(await names({ search: "unread" })).toEqual([]);
  await addCapabilities(gate, admin, { names: ["fw.meanwhile"] });
  expect(await codeOf(importCatalog(gate, admin, { files, previewedAt }))).toBe("conflict");
});

test("a bad file is refused with its place, and takes the good ones with it", async () => {
  const files = [
    file("{ agent: good, capabilities: [{ name: a }] }"),
    file("agent: x\ncapabilities:\n  - nam: a", "bad.yml"),
  ];
  await expect(importCatalog(gate, admin, { files })).rejects.toMatchObject({
    code: "invalid_catalog",
    details: expect.arrayContaining([expect.stringMatching(/^bad\.yml:3:5: /)]),
  });
  expect(await names({ namespace: "good" })).toEqual([]);
});

test("a downloaded namespace imports as the same one", async () => {
  const properties = {
    no: { enum: ["no", "1.10", "022", "null", null, 1.5, 1e21, true, "~"] },
    "<<": { const: "a: b" },
  };
  const description = " two\nlines\u202e # and more ";
  const capabilities = [{ name: "007", description, required_args: ["true"], schema: { properties } }];
  await instance.importCatalog(JSON.stringify({ agent: "123", capabilities }));
  const files = [await namespaceFile(gate, admin, { name: "123" })];
  expect((await importCatalog(gate, admin, { files })).namespaces).toEqual([
    { name: "123", capabilityCount: 1, changed: false },
  ]);
});

test("capabilities that agents tried are listed until they are added", async () => {
  const unknown = async () =>
    (await unknownCapabilities(gate, admin)).map(({ capability, count }) => [capability, count]);
  for (const capability of ["crm.export.all", "fw.spare", "bare"]) await agent.decide({ capability });
  await tallyDecisions(gate);
  await agent.decide({ capability: "crm.export.all" });
  expect(await unknown()).toEqual([
    ["crm.export.all", 2],
    ["bare", 1],
  ]);

  expect(await codeOf(addCapabilities(gate, admin, { names: ["bare"] }))).toBe("invalid_catalog");
  await addCapabilities(gate, admin, { names: ["crm.export.all", "fw.ban"] });
  expect(await unknown()).toEqual([["bare", 1]]);
  expect((await agent.decide({ capability: "crm.export.all" })).body.record.reason_codes).toEqual(["no_matching_rule"]);
  expect((await readCapability(gate, admin, { name: "fw.ban" })).capability.required_args).toEqual(["ip"]);
});

test("only an admin changes the catalog", async () => {
  const auditor = await instance.addUser("auditor@example.com", ["auditor"]);
  for (const change of [importCatalog, previewCatalog, addCapabilities, removeNamespace]) {
    expect(await codeOf(change(gate, auditor, { files: [file(CATALOG)], names: ["fw.x"], name: "fw" }))).toBe(
      "forbidden",
    );
  }
});

test("removing a namespace blocks its capabilities, a replayed allow included", async () => {
  const list = async () => (await agent.decide({ capability: "fw.list" }, { "idempotency-key": "once" })).body;
  expect((await list()).decision).toBe("allow");
  await removeNamespace(gate, admin, { name: "fw" });
  expect((await list()).record.reason_codes).toEqual(["unknown_capability"]);
  expect((await browseCatalog(gate, admin)).namespaces.map(({ name }) => name)).not.toContain("fw");
  expect(await codeOf(removeNamespace(gate, admin, { name: "fw" }))).toBe("not_found");
});
