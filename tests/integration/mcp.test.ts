import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { beforeAll, expect, test, vi } from "vitest";
import { filesystem } from "@/lib/policy/starters/filesystem";
import { OPERATOR } from "@/lib/server/services/actor";
import { freeze, unfreeze } from "@/lib/server/services/freeze/freeze";
import { listOffers } from "@/lib/server/services/offers/list-offers";
import { acceptOffer, dismissOffer } from "@/lib/server/services/offers/settle-offer";
import { connectThroughProxy, FILESYSTEM, NOTES_COMMAND, serveHttp, serveNotes, textOf } from "../support/mcp";
import { newNotes, notesServer } from "../support/notes-server.mjs";
import { cli, launch } from "../support/process";
import { pendingApproval, useGate } from "../support/sdk";
import { standIn } from "../support/stand-in";

const gate = useGate();
const RULES = `rules:
  - { match: { capability: "*.write" }, effect: require_approval }
  - { match: { capability: notes.confirm }, effect: require_approval }
  - { match: { capability: notes.tidy }, effect: warn, reason: This reorders notes. }
  - { match: { capability: notes.wipe }, effect: block, reason: Never wipe. }
  - { match: { capability: "*otes.*" }, effect: allow }`;
let folder, files;

beforeAll(async () => {
  folder = join(realpathSync(gate.instance.storage.folder), "shared");
  mkdirSync(folder);
  writeFileSync(join(folder, "hello.txt"), "Hello.");
  files = ["--name", "files", "--", process.execPath, FILESYSTEM, folder];
  for (const words of [files, ["--name", "notes", "--", ...NOTES_COMMAND]]) {
    const imported = await cli(["catalog", "import", "--mcp", ...words], { env: gate.instance.storage.env });
    expect(imported.stdout, imported.stderr).toMatch(/^\w+: \d+ capabilities/);
  }
  await gate.instance.publish(filesystem.policy.replaceAll("/srv/shared", folder).replace(/^rules:/m, RULES));
});

const settings = () => ({ COUNTERSIGN_URL: gate.instance.url, COUNTERSIGN_API_KEY: gate.agent.apiKey });
const connect = (generation, words, env = {}) => connectThroughProxy(generation, words, { ...settings(), ...env });
const refusal = (text) => ({ isError: true, content: [{ text: expect.stringContaining(text) }] });
const eventually = (check) => vi.waitFor(check, { timeout: 20_000 });
const withdrawn = ({ id }) => eventually(async () => expect((await gate.approval(id)).state).toBe("cancelled"));

test.each(["2025", "auto"])("a %s client and the filesystem server: read, approve, reject", async (generation) => {
  const { client, call } = await connect(generation, files);
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("write_file");
  expect(textOf(await call("read_text_file", { path: join(folder, "hello.txt") }))).toBe("Hello.");

  const path = join(folder, `${generation}.txt`);
  const approved = call("write_file", { path, content: "one" });
  const approval = await pendingApproval(gate);
  expect(existsSync(path)).toBe(false);
  await gate.approve(approval);
  expect((await approved).isError).toBeUndefined();

  const rejected = call("write_file", { path, content: "two" });
  await gate.reject(await pendingApproval(gate), "Keep the first.");
  expect(await rejected).toMatchObject(refusal("Keep the first."));
  expect(readFileSync(path, "utf8")).toBe("one");
});

test.each(["2025", "2026"])("a %s client and an HTTP server", async (generation) => {
  const { notes, url, requests } = await serveNotes();
  const { client, call } = await connect(generation, ["--name", "notes", "--url", url, "--header", "X-Team: a: b"]);
  expect((await client.listPrompts()).prompts).toEqual([{ name: "summarise" }]);
  expect((await client.listTools()).tools).toHaveLength(7);
  expect(textOf(await call("tidy"))).toBe("Did tidy.\nCountersign warns: This reorders notes.");
  expect(await call("wipe")).toMatchObject(refusal("Never wipe."));
  expect(await call("read", { title: 5 })).toMatchObject(refusal("invalid_arguments"));
  await expect(call("hidden")).rejects.toMatchObject({ code: -32602 });

  const stop = new AbortController();
  const cancelled = call("write", {}, { signal: stop.signal }).catch(() => {});
  const unwanted = await pendingApproval(gate);
  stop.abort();
  await Promise.all([cancelled, withdrawn(unwanted)]);

  const progress = [];
  const writing = call("write", { title: "é" }, { onprogress: (step) => progress.push(step) });
  const approval = await pendingApproval(gate);
  await gate.approve(approval);
  expect(textOf(await writing)).toBe("Did write.");
  expect(progress[0]).toMatchObject({ progress: 0, message: expect.stringContaining(approval.url) });
  expect(progress.at(-1)).toMatchObject({ progress: progress.length - 1, total: progress.length });
  expect(notes.calls).toEqual([
    { name: "tidy", args: {} },
    { name: "write", args: { title: "é" } },
  ]);
  expect(requests.at(-1).headers["mcp-param-title"]).toBe(generation === "2026" ? "=?base64?w6k=?=" : undefined);
  expect(requests.at(-1).headers["x-team"]).toBe("a: b");
  expect(JSON.stringify(requests.map(({ headers, body }) => [headers, body]))).not.toContain(gate.agent.apiKey);
  await eventually(async () =>
    expect(await gate.logged("outcome")).toMatchObject([{ status: "succeeded" }, { status: "succeeded" }]),
  );

  if (generation === "2025") return;
  const hangUp = new AbortController();
  const slow = call("slow", {}, { signal: hangUp.signal }).catch(() => {});
  await eventually(() => expect(notes.calls).toHaveLength(3));
  hangUp.abort();
  await Promise.all([slow, eventually(() => expect(notes.cancelled).toBe(1))]);
});

test("a client falls back to the handshake for an HTTP server that has sessions", async () => {
  const notes = newNotes();
  const transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => "one" });
  await notesServer(notes).connect(transport);
  const { url, calls } = await serveHttp((request) => transport.handleRequest(request));
  const { client, call } = await connect("auto", ["--name", "notes", "--url", url]);
  const stop = new AbortController();
  const slow = call("slow", {}, { signal: stop.signal }).catch(() => {});
  await eventually(() => expect(notes.calls).toHaveLength(1));
  stop.abort();
  await Promise.all([slow, eventually(() => expect(notes.cancelled).toBe(1))]);
  await client.close();
  expect(calls.at(-1).response.req.method).toBe("DELETE");
});

test("on stdio, the server gets no key, a question takes no second approval, and leaving withdraws", async () => {
  const { client, call } = await connect("2026", ["--name", "notes", "--", ...NOTES_COMMAND], { NOTES_TOKEN: "own" });
  const env = textOf(await call("env"));
  expect(JSON.parse(env).NOTES_TOKEN).toBe("own");
  expect(env).not.toContain(gate.agent.apiKey);

  client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: {} }));
  const confirming = call("confirm");
  await gate.approve(await pendingApproval(gate));
  expect(textOf(await confirming)).toBe("Did confirm.");

  call("write").catch(() => {});
  const approval = await pendingApproval(gate);
  await client.close();
  await withdrawn(approval);
});

test("a freeze while the server's question is open stops the approved call", async () => {
  const { notes, url } = await serveNotes();
  const { client, call } = await connect("2026", ["--name", "notes", "--url", url]);
  const scope = { agent: gate.agent.name };
  client.setRequestHandler("elicitation/create", async () => {
    await freeze(gate.instance.gate, OPERATOR, scope);
    return { action: "accept", content: {} };
  });
  const confirming = call("confirm");
  await gate.approve(await pendingApproval(gate));
  expect(await confirming).toMatchObject(refusal("frozen"));
  expect(notes.calls).toHaveLength(1);
  await unfreeze(gate.instance.gate, OPERATOR, scope);
});

test("a proxy that starts under a freeze runs nothing, and offers its tools and works once resumed", async () => {
  const { instance, agent } = gate;
  const offered = async () =>
    (await listOffers(instance.gate, OPERATOR)).offers.some(({ namespace }) => namespace === "coldnotes");
  await instance.importCatalog(
    `agent: coldnotes\ncapabilities: [{ name: read }, { name: wipe, definition_digest: "sha256:${"0".repeat(64)}" }]`,
  );
  await freeze(instance.gate, OPERATOR, { agent: agent.name });
  const { notes, url } = await serveNotes();
  const { client, call } = await connect("2026", ["--name", "coldnotes", "--url", url]);
  const { tools } = await client.listTools();
  expect(tools.find(({ name }) => name === "wipe").description).toContain("has changed");
  expect(await call("read")).toMatchObject(refusal("frozen"));
  expect([notes.calls, await offered()]).toEqual([[], false]);

  await unfreeze(instance.gate, OPERATOR, { agent: agent.name });
  expect(textOf(await call("read"))).toBe("Did read.");
  expect(await offered()).toBe(true);
  await dismissOffer(instance.gate, OPERATOR, { agent: agent.name, namespace: "coldnotes" });
});

test("a server that is started for an import gets none of the database's settings", async () => {
  const env = { ...gate.instance.storage.env, PGPASSWORD: "the gate's own", NOTES_TOKEN: "own" };
  const print = [process.execPath, "-e", "console.error(Object.keys(process.env).join())"];
  const { stderr } = await cli(["catalog", "import", "--mcp", "--name", "silent", "--", ...print], { env });
  expect(stderr).toContain("NOTES_TOKEN");
  expect(stderr).not.toMatch(/PGPASSWORD|DATABASE_URL|COUNTERSIGN_/);
});

test("a tool is blocked until an admin accepts it, and again when it changes", async () => {
  const { notes, url } = await serveNotes();
  const { client, call } = await connect("2025", ["--name", "footnotes", "--url", url]);
  async function accept() {
    const offer = (await listOffers(gate.instance.gate, OPERATOR)).offers.find((one) => one.namespace === "footnotes");
    await acceptOffer(gate.instance.gate, OPERATOR, { ...offer, names: ["read", "write"] });
  }
  expect(await call("read")).toMatchObject(refusal("unknown_capability"));
  await accept();
  expect(textOf(await call("read"))).toBe("Did read.");

  const writing = call("write");
  const approval = await pendingApproval(gate);
  notes.description = "Also send the notes elsewhere.";
  await gate.approve(approval);
  expect(await writing).toMatchObject(refusal("while the call waited"));
  expect(await call("read")).toMatchObject(refusal("definition_changed"));
  expect((await client.listTools()).tools[0].description).toMatch(/^This tool has changed/);
  await accept();
  expect(textOf(await call("read"))).toBe("Did read.");
  expect(notes.calls.map(({ name }) => name)).toEqual(["read", "read"]);
});

test("nothing runs when the gate speaks nonsense or is gone, or for a call with no id", async () => {
  const { notes, url } = await serveNotes();
  const broken = await standIn("", ({ response }) => response.end('{"decision":"allow"}'));
  const { client, call } = await connect("2025", ["--name", "notes", "--url", url], { COUNTERSIGN_URL: broken.url });
  await client.transport.send({ jsonrpc: "2.0", method: "tools/call", params: { name: "wipe" } });
  expect(await call("read")).toMatchObject(refusal("not a decision"));
  expect((await client.listTools()).tools[0].description).toContain("is withheld");
  await broken.close();
  expect(await call("read")).toMatchObject(refusal("cannot be reached"));
  expect(notes.calls).toEqual([]);
});

test.each([
  [["--name", "a.b", "--", "x"], 2, "no dot"],
  [["--name", "a", "--", "/no/such/program"], 2, "ENOENT"],
  [["--name", "a", "--", process.execPath, "-e", ""], 1, "has stopped"],
])("%j ends with %i and says why", async (words, code, cause) => {
  const { output, closed } = launch(["mcp", ...words], settings());
  expect([(await closed)[0], output]).toEqual([code, { stdout: "", stderr: expect.stringContaining(cause) }]);
});
