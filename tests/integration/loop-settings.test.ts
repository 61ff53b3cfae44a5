import { describe, expect, it } from "vitest";
import { readSettings } from "@/lib/server/config";
import { OPERATOR } from "@/lib/server/services/actor";
import { addExecutor, removeExecutor } from "@/lib/server/services/loop-settings/executors";
import { addVaultPattern, listVaultPatterns } from "@/lib/server/services/loop-settings/patterns";
import { agentClient } from "../support/agent";
import { startInstance } from "../support/instance";
import { coordinator, DONE, LIST, useLoop } from "../support/loop";
import { serveHttp, serveNotes } from "../support/mcp";
import { cli } from "../support/process";
import { startReceiver } from "../support/receivers";

const loop = useLoop({ COUNTERSIGN_TOOL_TIMEOUT: "2s" });
const executor = (...words) => cli(["executor", ...words], { env: loop.storage.env });
const catalogOf = (agent, names) => JSON.stringify({ agent, capabilities: names.map((name) => ({ name })) });

it.each([
  [{ COUNTERSIGN_LLM_URL: "http://localhost:1/v1" }, "needs both"],
  [{ COUNTERSIGN_LLM_API_KEY: "key" }, "needs both"],
  [{ COUNTERSIGN_LLM_URL: "localhost:1/v1", COUNTERSIGN_LLM_MODEL: "m" }, "http://"],
  [{ COUNTERSIGN_LLM_URL: "http://localhost:1/v1/chat/completions", COUNTERSIGN_LLM_MODEL: "m" }, "must stop before"],
  [{ COUNTERSIGN_LLM_API_KEY: "Bearer key" }, "the key alone"],
])("refuses to start with %j", (environment, words) => expect(() => readSettings(environment)).toThrow(words));

it("adds, lists and removes an executor from the command line, and logs no address", async () => {
  const added = await executor("add", "mail", "--http", loop.tool.url);
  expect(added).toMatchObject({ code: 0, stderr: expect.stringContaining("no namespace mail") });
  const { origin } = new URL(loop.tool.url);
  expect((await executor("list")).stdout).toBe(`fw\thttp\t${origin}\nmail\thttp\t${origin}\n`);
  expect((await executor("remove", "mail")).code).toBe(0);
  for (const words of [
    ["remove", "mail"],
    ["add", "mail"],
    ["add", "mail", "--http", "localhost:1"],
  ]) {
    expect((await executor(...words)).code).toBe(2);
  }
  const entries = (await loop.instance.entries()).slice(-2);
  expect(entries).toMatchObject([{ type: "executor_added", namespace: "mail" }, { type: "executor_removed" }]);
  expect(JSON.stringify(entries)).not.toContain("127.0.0.1");
});

it("lets only admins change the settings, and refuses a pattern that is none", async () => {
  const { gate } = loop.instance;
  const refusals = await Promise.allSettled([
    addExecutor(gate, loop.reviewer, { namespace: "fw", kind: "http", url: loop.tool.url }),
    listVaultPatterns(gate, loop.auditor),
    addVaultPattern(gate, OPERATOR, { name: "TICKET", pattern: "(" }),
  ]);
  expect(refusals).toMatchObject(["forbidden", "forbidden", "invalid_request"].map((code) => ({ reason: { code } })));
});

it("knows that nothing ran when the executor cannot be reached", async () => {
  const gone = await startReceiver();
  gone.stop();
  await loop.addExecutor(gone.url);
  loop.model.script = [LIST];
  expect((await loop.agent.execute()).results).toMatchObject([
    { status: "failed", error: expect.stringContaining("not be reached") },
  ]);
  await loop.addExecutor();
});

it("offers at most 128 functions with names that providers take, and reaches every capability", async () => {
  const odd = ["a.b", "a_b", "a/b", "x".repeat(150), `${"x".repeat(150)}y`];
  await loop.instance.importCatalog(catalogOf("wide", [...odd, ...Array.from({ length: 130 }, (_, at) => `z${at}`)]));
  await loop.addExecutor(loop.tool.url, "wide");
  loop.model.script = ({ tools, results }) => {
    const calls = tools.flatMap(({ function: { name } }) => (/^wide__[^z]/.test(name) ? { call: name } : []));
    return [...calls, { call: "call_listed_tool", args: { name: "wide__z99", arguments: { n: 1 } } }, DONE][
      results.length
    ];
  };
  const run = await loop.agent.execute();
  await removeExecutor(loop.instance.gate, OPERATOR, { namespace: "wide" });
  expect(run.status).toBe("completed");
  expect(loop.ran().sort()).toEqual([...odd, "z99"].map((name) => `wide.${name}`).sort());
  const { tools, messages } = JSON.parse(loop.model.requests[0].body);
  const names = tools.map((tool) => tool.function.name).filter((name) => /^[a-zA-Z0-9_-]{1,64}$/.test(name));
  expect([tools.length, new Set(names).size]).toEqual([128, 128]);
  expect(messages[0].content).toContain("wide__z129");
});

describe("an MCP executor", () => {
  async function call(url, tool) {
    await loop.instance.importCatalog(catalogOf("notes", ["read", "slow", "confirm"]));
    await loop.addExecutor(url, "notes", "mcp");
    loop.model.script = [{ call: `notes.${tool}`, args: { title: "IP_ADDRESS_1" } }, DONE];
    return (await loop.agent.execute("Read up on 192.0.2.1")).results[0];
  }

  /** A server of the first protocol generation, which answers every call with `result`. */
  const serveOld = (result) =>
    serveHttp(async (request) => {
      const { id, method } = request.method === "POST" ? await request.json() : ({} as Record<string, unknown>);
      if (id === undefined) return new Response(null, { status: method ? 202 : 405 });
      const hello = {
        protocolVersion: "2025-06-18",
        capabilities: { tools: {} },
        serverInfo: { name: "old", version: "1" },
      };
      const known = { initialize: hello, "tools/call": result }[method];
      const answer = {
        jsonrpc: "2.0",
        id,
        ...(known ? { result: known } : { error: { code: -32601, message: "Unknown" } }),
      };
      return new Response(`data: ${JSON.stringify(answer)}\n\n`, { headers: { "content-type": "text/event-stream" } });
    });
  const saying = (text) => ({ content: [{ type: "text", text }] });

  it("calls a tool by its tool_name", async () => {
    const { url, calls } = await serveOld(saying("Three orders."));
    const capabilities = [{ name: "List_Orders-0a1b2c3d", tool_name: "List Orders" }];
    await loop.instance.importCatalog(JSON.stringify({ agent: "notes", capabilities }));
    await loop.addExecutor(url, "notes", "mcp");
    loop.model.script = [{ call: "notes.List_Orders-0a1b2c3d", args: {} }, DONE];
    expect((await loop.agent.execute()).results).toMatchObject([{ status: "succeeded", result: "Three orders." }]);
    const requests = calls.filter(({ body }) => body).map(({ body }) => JSON.parse(body));
    expect(requests.filter(({ method }) => method === "tools/call")).toMatchObject([
      { params: { name: "List Orders" } },
    ]);
  });

  it("hides a Kubernetes Secret in one of several text parts", async () => {
    const parts = ['{"kind":"Secret","data":{"db":"aHVudGVyMg=="}}', '{"kind":"ConfigMap"}'];
    await call((await serveOld({ content: parts.map((text) => ({ type: "text", text })) })).url, "read");
    expect(loop.model.received()).toContain("ConfigMap");
    expect(loop.model.received()).not.toContain("aHVudGVyMg");
  });

  it("takes the text in place of a rounded id, and stops if there is none", async () => {
    const text = '{"id":9007199254740993}';
    const read = async (answer) =>
      call((await serveOld({ ...answer, structuredContent: JSON.parse(text) })).url, "read");
    expect(await read(saying(text))).toMatchObject({ status: "succeeded", result: text });
    expect(await read({ content: [] })).toMatchObject({ status: "outcome_unknown" });
    expect(loop.model.received()).not.toContain("9007199254740992");
  });

  it.each([
    ["text", saying("cut \ud83d"), { result: "cut \ufffd" }, "completed", undefined],
    [
      "structured result",
      { content: [], structuredContent: { "\ude00": "\\ud83d \\\ud83d 😀" } },
      { result: { "\ufffd": "\\ud83d \\\ufffd 😀" } },
      "completed",
      undefined,
    ],
    ["error", { ...saying("cut \ud83d"), isError: true }, { error: "cut \ufffd" }, "failed", "tool_error"],
  ])("logs a run whose %s has half an emoji", async (_, answer, expected, status, code) => {
    expect(await call((await serveOld(answer)).url, "read")).toMatchObject(expected);
    const { run_id } = (await loop.instance.entries()).findLast(({ type }) => type === "run_started");
    await loop.expectEnded(run_id, status, code);
  });

  it("runs a tool with real values", async () => {
    const { notes, url } = await serveNotes();
    expect(await call(url, "read")).toMatchObject({ status: "succeeded", result: "Did read." });
    expect(notes.calls).toEqual([{ name: "read", args: { title: "192.0.2.1" } }]);
  });

  it.each([
    ["slow", "outcome_unknown"],
    ["confirm", "failed"],
  ])("calls %s once, though it gives no result", async (tool, status) => {
    const { notes, url } = await serveNotes();
    expect((await call(url, tool)).status).toBe(status);
    expect(notes.calls).toHaveLength(1);
  });

  it.each([
    [saying('{"password":"hunter2hunter2"}'), { result: { password: "hunter2hunter2" } }],
    [
      { ...saying("No such note."), isError: true },
      { status: "failed", error: "No such note." },
    ],
    [saying("x".repeat(1024 * 1024)), { status: "outcome_unknown", error: expect.stringContaining("1 MiB") }],
  ])("reads an older server's answer (%#)", async (result, expected) => {
    expect(await call((await serveOld(result)).url, "read")).toMatchObject(expected);
    expect(loop.model.received()).not.toContain("hunter2");
  });
});

it("says how to set a model, and loads no setting that SQL has dropped", async () => {
  const { apiKey } = loop.agent;
  await addVaultPattern(loop.instance.gate, OPERATOR, { name: "TICKET", pattern: "INC-[0-9]+" });
  await loop.instance.stop();
  const env = { ...loop.storage.env, COUNTERSIGN_LLM_URL: "", COUNTERSIGN_LLM_MODEL: "" };
  loop.instance = await startInstance({ storage: { ...loop.storage, env } });
  const execute = () => coordinator(agentClient(loop.instance.url, apiKey)).execute();
  expect(await execute()).toMatchObject({
    code: "loop_not_set_up",
    detail: expect.stringContaining("COUNTERSIGN_LLM_URL"),
  });

  await loop.instance.tamper("DELETE FROM loop_settings WHERE kind = 'pattern'");
  await loop.instance.stop();
  loop.instance = await startInstance({ storage: loop.storage });
  expect((await execute()).code).toBe("log_compromised");
  expect(loop.model.requests).toEqual([]);
});
