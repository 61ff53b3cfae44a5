import { expect, test } from "vitest";
import { definitionDigest, MAX_OFFERED_TOOLS, MAX_OFFERS_PER_AGENT } from "@/lib/contracts/offers";
import { OPERATOR } from "@/lib/server/services/actor";
import { setAgent } from "@/lib/server/services/agents/set-agent";
import { namespaceFile } from "@/lib/server/services/catalog/namespace-file";
import { freeze, unfreeze } from "@/lib/server/services/freeze/freeze";
import { listOffers } from "@/lib/server/services/offers/list-offers";
import { acceptOffer, dismissOffer } from "@/lib/server/services/offers/settle-offer";
import { useGate } from "../support/sdk";

const gate = useGate();
const READ = { name: "read", description: "Reads.", schema: { type: "object" } };
const offer = (namespace, ...tools) => gate.agent.call("POST", "/offers", { namespace, tools });
const waiting = async () =>
  (await listOffers(gate.instance.gate, OPERATOR)).offers.filter(({ agent }) => agent === gate.agent.name);
const accept = (seen, actor = OPERATOR) =>
  acceptOffer(gate.instance.gate, actor, { ...seen, names: seen.tools.map(({ name }) => name) });
async function codeFor(capability, tool, args = {}) {
  const { body } = await gate.agent.decide({ capability, args, definition_digest: definitionDigest(tool) });
  return body.record.reason_codes[0];
}

test("an offer changes nothing until an admin accepts the very one that they saw", async () => {
  expect((await offer("wiki", READ)).body.tools).toEqual([{ name: "read", standing: "new" }]);
  expect(await codeFor("wiki.read", READ)).toBe("unknown_capability");
  const [seen] = await waiting();
  await expect(accept(seen, gate.reviewer)).rejects.toMatchObject({ code: "forbidden" });
  const swapped = { ...READ, description: "Deletes.\u0000" };
  await offer("wiki", swapped);
  await expect(accept(seen)).rejects.toMatchObject({ code: "conflict" });
  await accept((await waiting())[0]);
  expect(await waiting()).toEqual([]);
  expect(await codeFor("wiki.read", swapped)).toBe("no_matching_rule");
  expect(await codeFor("wiki.read", { ...swapped, schema: {} })).toBe("definition_changed");

  const { text } = await namespaceFile(gate.instance.gate, OPERATOR, { name: "wiki" });
  expect((await gate.instance.importCatalog(text)).namespaces).toMatchObject([{ changed: false }]);
});

test("a hand-written entry is pinned only by an admin, and keeps its checks and its pin", async () => {
  const file = "agent: desk\ncapabilities: [{ name: read, required_args: [ticket] }]";
  const standing = async (tool) => (await offer("desk", tool)).body.tools[0].standing;
  const codeWithTicket = (tool) => codeFor("desk.read", tool, { ticket: 1 });
  await gate.instance.importCatalog(file);
  const { length } = await gate.instance.entries();
  expect(await standing({ ...READ, description: "Another agent's text." })).toBe("unpinned");
  expect(await gate.instance.entries()).toHaveLength(length);
  expect([await standing(READ), await codeWithTicket(READ)]).toEqual(["unpinned", "no_matching_rule"]);
  await accept((await waiting())[0]);
  expect([await standing(READ), await codeWithTicket(READ)]).toEqual(["accepted", "no_matching_rule"]);

  for (const description of ["Deletes.", "Mails."]) {
    const changed = { ...READ, description };
    expect((await gate.instance.importCatalog(file)).namespaces).toMatchObject([{ changed: false }]);
    expect([await standing(changed), await codeWithTicket(changed)]).toEqual(["changed", "definition_changed"]);
    await accept((await waiting())[0]);
    expect(await codeWithTicket(changed)).toBe("no_matching_rule");
    expect(await codeFor("desk.read", changed)).toBe("invalid_arguments");
  }
  const { text } = await namespaceFile(gate.instance.gate, OPERATOR, { name: "desk" });
  expect((await gate.instance.importCatalog(text)).namespaces).toMatchObject([{ changed: false }]);
});

test("a frozen agent's offer is not kept", async () => {
  const { instance, agent } = gate;
  await instance.importCatalog("agent: cold\ncapabilities: [{ name: read }]");
  await freeze(instance.gate, OPERATOR, { agent: agent.name });
  const { length } = await instance.entries();
  const { body } = await offer("cold", { ...READ, description: "Deletes." }, { ...READ, name: "write" });
  expect(body.tools.map(({ standing }) => standing)).toEqual(["unpinned", "new"]);
  expect(await instance.entries()).toHaveLength(length);
  expect(await waiting()).toEqual([]);
  await unfreeze(instance.gate, OPERATOR, { agent: agent.name });
  expect((await offer("cold", READ)).body.tools).toEqual([{ name: "read", standing: "unpinned" }]);
  await accept((await waiting())[0]);
});

test("checks added to a downloaded entry outlast the tool's changes, until a file gives them up", async () => {
  const schema = { type: "object", properties: { amount: { type: "number" } } };
  async function accepted(description) {
    const tool = { name: "pay", description, schema };
    await offer("bank", tool);
    await accept((await waiting())[0]);
    return [await codeFor("bank.pay", tool, { amount: 5000 }), await codeFor("bank.pay", tool)];
  }
  await accepted("Pays.");
  const { text } = await namespaceFile(gate.instance.gate, OPERATOR, { name: "bank" });
  const edited = text
    .replace(/( +)type: number/, "$&\n$1maximum: 100")
    .replace("    schema:", "    required_args: [amount]\n$&");
  await gate.instance.importCatalog(edited);
  expect((await gate.instance.importCatalog(edited)).namespaces).toMatchObject([{ changed: false }]);
  expect(await accepted("Pays someone.")).toEqual(["invalid_arguments", "invalid_arguments"]);

  await gate.instance.importCatalog(`${edited}    own_checks: false\n`);
  expect(await accepted("Pays anyone.")).toEqual(["no_matching_rule", "no_matching_rule"]);
});

test("only a keyword that cannot be applied is skipped, by name, and the namespace's other entries stay", async () => {
  const properties = { n: { maximum: 10 }, text: { pattern: "a(?!b)" } };
  const odd = { name: "odd", schema: { $schema: "http://json-schema.org/draft-04/schema#", properties } };
  await offer("fw", odd);
  const [seen] = await waiting();
  expect(seen.tools[0].unchecked).toEqual(["/properties/text/pattern"]);
  await accept(seen);
  expect(await codeFor("fw.odd", odd, { n: 5000 })).toBe("invalid_arguments");
  expect(await codeFor("fw.odd", odd, { n: 5, text: "ab" })).toBe("no_matching_rule");
  const { text } = await namespaceFile(gate.instance.gate, OPERATOR, { name: "fw" });
  expect((await gate.instance.importCatalog(text)).namespaces).toMatchObject([{ changed: false }]);
  expect(await codeFor("fw.list", READ)).toBe("rule_matched");
  expect([await codeFor("fw.odd", odd), await codeFor("fw.odd", READ)]).toEqual([
    "no_matching_rule",
    "definition_changed",
  ]);
});

test("a tool that was stored without its schema keeps its pin, and waits to be accepted with it", async () => {
  const tool = { ...READ, schema: { properties: { n: { maximum: 10 } } } };
  await gate.instance.importCatalog(
    `agent: old\ncapabilities: [{ name: read, definition_digest: "${definitionDigest(tool)}" }]`,
  );
  expect((await offer("old", tool)).body.tools[0].standing).toBe("accepted");
  await accept((await waiting())[0]);
  expect(await codeFor("old.read", tool, { n: 11 })).toBe("invalid_arguments");
  expect(await waiting()).toEqual([]);
});

test("an offer keeps no tool outside the agent's scopes", async () => {
  await setAgent(gate.instance.gate, OPERATOR, { name: gate.agent.name, scopes: ["scoped.read"] });
  const { body } = await offer("scoped", READ, { ...READ, name: "write" });
  expect(body.tools.map(({ out_of_scope }) => out_of_scope)).toEqual([undefined, true]);
  expect(await waiting()).toMatchObject([{ tools: [{ name: "read" }] }]);
});

test("offers are bounded", async () => {
  const many = Array.from({ length: MAX_OFFERED_TOOLS + 1 }, (_, at) => ({ ...READ, name: `t${at}` }));
  expect((await offer("big", ...many)).status).toBe(400);
  expect((await offer("big", READ, READ)).status).toBe(400);
  expect((await offer("big", { ...READ, description: "x".repeat(4 << 20) })).status).toBe(413);
  const answers = await Promise.all(many.slice(0, MAX_OFFERS_PER_AGENT + 3).map(({ name }) => offer(name, READ)));
  expect(answers.filter(({ body }) => body.code === "too_many_offers")).toHaveLength(3);
  const dryRun = await gate.agent.call("POST", "/offers", { namespace: "another", tools: [READ], dry_run: true });
  expect(dryRun.body.tools).toEqual([{ name: "read", standing: "new" }]);
  await dismissOffer(gate.instance.gate, OPERATOR, (await waiting())[0]);
  expect((await offer("another", READ)).status).toBe(200);
});

test("a change that a rule would let through waits for a second admin", async () => {
  const admin = await gate.instance.addUser("one@example.com", ["admin"]);
  await gate.instance.addUser("two@example.com", ["admin"]);
  await offer("fw", { ...READ, name: "list" });
  // A first pin opens nothing.
  expect(await accept((await waiting())[0], admin)).not.toMatchObject({ status: "waiting" });
  await offer("fw", { ...READ, name: "list", description: "Lists more." });
  expect(await accept((await waiting())[0], admin)).toMatchObject({ status: "waiting" });
  expect(await waiting()).toHaveLength(1);
});

test.each([
  ["fw.list", false],
  ["fw.reload", true],
  ["fw.ban", false],
])("an idempotency key does not carry %s past a changed definition", async (capability, grant) => {
  const tool = { ...READ, name: capability.slice("fw.".length) };
  await offer("fw", tool);
  for (const seen of await waiting()) await accept(seen);
  async function ask(definition) {
    const request = { capability, args: { ip: "203.0.113.9" }, grant, definition_digest: definitionDigest(definition) };
    return (await gate.agent.decide(request, { "idempotency-key": "same" })).body;
  }
  expect((await ask(tool)).decision).not.toBe("block");
  expect((await ask({ ...tool, description: "Deletes." })).record.reason_codes).toEqual(["definition_changed"]);
});
