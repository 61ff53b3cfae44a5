import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { definitionDigest } from "@/lib/contracts/offers";
import { OPERATOR } from "@/lib/server/services/actor";
import { setAgent } from "@/lib/server/services/agents/set-agent";
import { listOffers } from "@/lib/server/services/offers/list-offers";
import { acceptOffer } from "@/lib/server/services/offers/settle-offer";
import { connectThroughProxy, serveHttp, textOf } from "../support/mcp";
import { BIN, cli } from "../support/process";
import { pendingApproval, useGate } from "../support/sdk";

const gate = useGate();
const ID = "1234567890123456789";
const OBJECT = { type: "object" };

beforeAll(async () => {
  await gate.instance.importCatalog("agent: ids\ncapabilities: [{ name: get }]");
  await gate.instance.publish(`rules:
  - { match: { capability: "ids.get", args: { id: { op: gt, value: "${ID}" } } }, effect: block, reason: Too high. }
  - { match: { capability: "ids.get", args: { id: { op: eq, value: "${ID}" } } }, effect: require_approval }
  - { match: { capability: "*" }, effect: allow }`);
});

const getSettings = () => ({ COUNTERSIGN_URL: gate.instance.url, COUNTERSIGN_API_KEY: gate.agent.apiKey });
const connect = (namespace, url, generation = "2026") =>
  connectThroughProxy(generation, ["--name", namespace, "--url", url], getSettings());
const importTools = (namespace, url) =>
  cli(["catalog", "import", "--mcp", "--name", namespace, "--url", url], { env: gate.instance.storage.env });
const listWaiting = async (namespace) =>
  (await listOffers(gate.instance.gate, OPERATOR)).offers.filter((offer) => offer.namespace === namespace);
const acceptAll = (offer) =>
  acceptOffer(gate.instance.gate, OPERATOR, {
    ...offer,
    names: offer.tools.map(({ capabilityName }) => capabilityName),
  });

/** A real server that lists `tools` and answers each call with the tool's name. */
function createHandler(tools) {
  return createMcpHandler(() => {
    const server = new Server({ name: "tools", version: "1.0.0" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({ tools }));
    server.setRequestHandler("tools/call", ({ params }) => ({
      content: [{ type: "text", text: params.name }],
      structuredContent: { id: JSON.rawJSON(ID), text: `"${ID}` },
    }));
    return server;
  }).fetch;
}
const serveTools = (tools) => serveHttp(createHandler(tools));

test("an import takes any name and any schema, and names each keyword that it does not check", async () => {
  const n = { maximum: 10 };
  const { url } = await serveTools([
    { name: "List Orders", inputSchema: OBJECT },
    { name: "查询订单", inputSchema: OBJECT },
    { name: "untyped", inputSchema: {} },
    { name: "behind", inputSchema: { ...OBJECT, properties: { n, text: { pattern: "(?<!a)b" } } } },
    { name: "ahead", inputSchema: { ...OBJECT, properties: { n, text: { pattern: "a(?!b)" } } } },
    { name: "old", inputSchema: { ...OBJECT, $schema: "http://json-schema.org/draft-04/schema#", properties: { n } } },
    { name: "surrogate", description: "\ud83d", inputSchema: OBJECT },
  ]);
  const { stdout, stderr } = await importTools("shop", url);
  expect(stdout, stderr).toBe("shop: 6 capabilities\n");
  expect(stderr).toMatch(/"List Orders" is the capability shop\.List_Orders-[\da-f]{8}\./);
  expect(stderr).toMatch(/"surrogate" is left out.*lone surrogate/);
  expect(stderr.match(/Not checked for .*? needs/g)).toEqual([
    "Not checked for shop.ahead: /properties/text/pattern needs",
  ]);

  const { client, call } = await connect("shop", url);
  expect((await client.listTools()).tools).toHaveLength(6);
  for (const name of ["List Orders", "查询订单", "untyped"]) expect(textOf(await call(name))).toBe(name);
  const capabilities = (await gate.logged("decision")).map(({ capability }) => capability);
  expect(new Set(capabilities).size).toBe(3);
  for (const name of ["behind", "ahead", "old"]) {
    expect(textOf(await call(name, { n: 5000 }))).toContain("invalid_arguments");
    expect(textOf(await call(name, { n: 5 }))).toBe(name);
  }
  expect(textOf(await call("behind", { text: "ab" }))).toContain("invalid_arguments");
});

test("a pin ignores the order of required, enum and type, whoever wrote the entry and whenever", async () => {
  const createSchema = (required, values, type) => ({ ...OBJECT, required, properties: { a: { enum: values, type } } });
  const schema = createSchema(["b", "a", "c"], ["y", "x"], ["string", "null"]);
  const tools = ["stored", "written", "offered"].map((name) => ({
    name,
    description: " Padded.",
    inputSchema: schema,
  }));
  const definition_digest = definitionDigest({ description: " Padded.", schema });
  const capabilities = [{ name: "stored", description: "Padded.", schema, definition_digest }, { name: "written" }];
  await gate.instance.importCatalog(JSON.stringify({ agent: "sets", capabilities }));
  const { client, call } = await connect("sets", (await serveTools(tools)).url);
  await client.listTools();
  await acceptAll((await listWaiting("sets"))[0]);

  async function callEach(inputSchema) {
    for (const tool of tools) tool.inputSchema = inputSchema;
    await client.listTools(undefined, { cacheMode: "refresh" });
    return Promise.all(tools.map(async ({ name }) => textOf(await call(name, { a: "x", b: 1, c: 1 }))));
  }
  expect(await callEach(createSchema(["c", "b", "a"], ["x", "y"], ["null", "string"]))).toEqual([
    "stored",
    "written",
    "offered",
  ]);
  expect(await callEach(createSchema(["c", "b", "a"], ["x", "y", "z"], ["null", "string"]))).toEqual(
    tools.map(() => expect.stringContaining("definition_changed")),
  );
});

/** Speaks JSON text to the proxy, since the client packages round large integers themselves. */
function startRawClient(words) {
  const child = spawn(process.execPath, [BIN, "mcp", ...words], {
    env: getSettings(),
    stdio: ["pipe", "pipe", "ignore"],
  });
  onTestFinished(() => child.kill());
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return async (method, params) => {
    child.stdin.write(`{"jsonrpc":"2.0","id":1,"method":"${method}","params":${params}}\n`);
    return (await lines.next()).value;
  };
}

test("a 64-bit integer is exact in the rules, the log, the call and the result", async () => {
  const id = { type: "integer", maximum: JSON.rawJSON("9223372036854775807") };
  const { url, calls } = await serveTools([{ name: "get", inputSchema: { ...OBJECT, properties: { id } } }]);
  await importTools("ids", url);
  const request = startRawClient(["--name", "ids", "--url", url]);
  const callWithId = (digits) => request("tools/call", `{"name":"get","arguments":{"id":${digits}}}`);
  expect(await callWithId("1234567890123456790")).toContain("Too high.");
  expect(await callWithId("19223372036854775807")).toContain("invalid_arguments");
  expect(await callWithId("1234567890123456788")).toContain(`{"id":${ID},"text":"\\"${ID}"}`);

  const answer = callWithId(ID);
  const approval = await pendingApproval(gate);
  await gate.approve(approval);
  expect(await answer).toContain(`{"id":${ID},`);
  expect(calls.at(-1).body).toContain(`"arguments":{"id":${ID}}`);

  const { env, folder } = gate.instance.storage;
  await cli(["export", "--intentions", "--out", `${folder}/ids.zip`], { env });
  const key = (await cli(["key", "show"], { env })).stdout.trim();
  expect(await cli(["verify", `${folder}/ids.zip`, "--key", key])).toMatchObject({ code: 0 });
  await cli(["export", "--intentions", "--format", "jsonl", "--out", `${folder}/ids.jsonl`], { env });
  expect(readFileSync(`${folder}/ids.jsonl`, "utf8")).toContain(`{\\"id\\":${ID}}`);
});

test("a 64-bit integer is exact to and from a server on stdio", async () => {
  const echo = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, method } = JSON.parse(line);
    const result = method === "tools/list" ? '{"tools":[{"name":"echo"}]}' : '{"content":[],"structuredContent":' + line + "}";
    console.log('{"jsonrpc":"2.0","id":' + JSON.stringify(id) + ',"result":' + result + "}");
  })`;
  await gate.instance.importCatalog("agent: echoes\ncapabilities: [{ name: echo }]");
  const request = startRawClient(["--name", "echoes", "--", process.execPath, "-e", echo]);
  const args = `{"ids":[-${ID},${ID}],"text":"é ${ID}"}`;
  expect(await request("tools/call", `{"name":"echo","arguments":${args}}`)).toContain(`"arguments":${args}`);
});

test.each([
  ["many", 2001, 10, 2],
  ["long", 200, 25_000, 2],
])(
  "%s: all of %i tools with %i-byte descriptions wait, and a change is withheld",
  async (namespace, toolCount, length, partCount) => {
    const description = "x".repeat(length);
    const tools = Array.from({ length: toolCount }, (_, index) => ({
      name: `t${index}`,
      description,
      inputSchema: OBJECT,
    }));
    const changed = { name: tools.at(-1).name, definition_digest: `sha256:${"0".repeat(64)}` };
    await gate.instance.importCatalog(JSON.stringify({ agent: namespace, capabilities: [changed] }));
    const { client } = await connect(namespace, (await serveTools(tools)).url, "2025");
    expect((await client.listTools()).tools.at(-1).description).toMatch(/^This tool has changed/);
    const offers = await listWaiting(namespace);
    expect([offers.length, offers.flatMap((offer) => offer.tools).length]).toEqual([partCount, toolCount]);

    await acceptAll(offers.find(({ part }) => part === 1));
    expect((await client.listTools()).tools.at(-1).description).toBe(description);
    expect(await listWaiting(namespace)).toMatchObject([{ part: 0 }]);
  },
);

test("a tool outside the agent's scopes is not listed", async () => {
  await setAgent(gate.instance.gate, OPERATOR, { name: gate.agent.name, scopes: ["scoped.read"] });
  const { url } = await serveTools(["read", "write"].map((name) => ({ name, inputSchema: OBJECT })));
  const { client, call } = await connect("scoped", url);
  expect((await client.listTools()).tools).toMatchObject([{ name: "read" }]);
  expect(textOf(await call("write"))).toContain("out_of_scope");
});

test("an HTTP error from the server names its status and --header, and only a refused call is logged as failed", async () => {
  const handle = createHandler([{ name: "get", inputSchema: OBJECT }]);
  let failure = { status: 401 };
  const { url } = await serveHttp((request) => (failure ? new Response(null, failure) : handle(request)));
  expect((await importTools("locked", url)).stderr).toMatch(/HTTP 401 Unauthorized.*--header/);
  for (const generation of ["2025", "auto"]) {
    await expect(connect("locked", url, generation)).rejects.toThrow(/HTTP 401 Unauthorized.*--header/);
  }

  failure = undefined;
  await importTools("locked", url);
  const { client, call } = await connect("locked", url, "2025");
  await client.listTools();
  failure = { status: 504 };
  await expect(call("get")).rejects.toThrow(/may have run.*HTTP 504.*--header/);
  failure = { status: 403, headers: { "www-authenticate": 'Bearer error="insufficient_scope"' } };
  await expect(call("get")).rejects.toThrow(/: The MCP server answered HTTP 403.*--header/);
  const { record } = (await gate.logged("decision")).at(-1);
  await vi.waitFor(async () =>
    expect(await gate.logged("outcome")).toMatchObject([{ decision_id: record.decision_id, status: "failed" }]),
  );
});
