import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as FirstClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as FirstTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";
import { newNotes, notesServer } from "./notes-server.mjs";
import { BIN } from "./process";
import { standIn } from "./stand-in";
import { ROOT } from "./storage";

export const NOTES_COMMAND = [process.execPath, join(ROOT, "tests/support/notes-server.mjs")];
export const FILESYSTEM = join(ROOT, "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");

/** A real client that starts `countersign mcp`. `generation` is "2025", "2026", or "auto" to let it negotiate. */
export async function connectThroughProxy(generation, words, env) {
  const info = { name: "test", version: "1.0.0" };
  const capabilities = { elicitation: { form: {} } };
  const launch = { command: process.execPath, args: [BIN, "mcp", ...words], env, stderr: "ignore" };
  const isFirst = generation === "2025";
  const versionNegotiation = { mode: generation === "auto" ? "auto" : { pin: "2026-07-28" } };
  const client = isFirst ? new FirstClient(info) : new Client(info, { capabilities, versionNegotiation });
  onTestFinished(() => client.close());
  await client.connect(isFirst ? new FirstTransport(launch) : new StdioClientTransport(launch));
  const call = (name, args = {}, options = {}) =>
    client.callTool({ name, arguments: args }, ...(isFirst ? [undefined, options] : [options]));
  return { client, call };
}

export const textOf = ({ content }) => content.map(({ text }) => text).join("\n");

/** Serves a web-standard handler on loopback until the test ends. */
export async function serveHttp(handle) {
  const server = await standIn("", async ({ headers, body, response }) => {
    const closed = new AbortController();
    response.on("close", () => closed.abort());
    const init = { method: response.req.method, headers, body: body || undefined, signal: closed.signal };
    const answer = await handle(new Request(server.url, init));
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    await pipeline(Readable.from(answer.body ?? []), response);
  });
  return server;
}

/** The notes server over Streamable HTTP, with its state at hand. */
export async function serveNotes() {
  const notes = newNotes();
  const { url, calls } = await serveHttp(createMcpHandler(() => notesServer(notes)).fetch);
  return { notes, url, requests: calls };
}
