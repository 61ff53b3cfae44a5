// A small MCP server for both protocol generations. Run as a program, it serves on standard input and output.
import { fileURLToPath } from "node:url";
import { inputRequired, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const text = (value) => ({ content: [{ type: "text", text: value }] });

export function newNotes() {
  return { description: "Reads a note.", calls: [], cancelled: 0 };
}

export function notesServer(notes) {
  const server = new Server({ name: "notes", version: "1.0.0" }, { capabilities: { tools: {}, prompts: {} } });
  const inputSchema = { type: "object", properties: { title: { type: "string", "x-mcp-header": "Title" } } };
  const tools = (...names) => names.map((name) => ({ name, description: notes.description, inputSchema }));
  server.setRequestHandler("tools/list", ({ params }) =>
    params?.cursor === undefined
      ? { tools: tools("read", "env", "slow"), nextCursor: "" }
      : { tools: tools("write", "confirm", "tidy", "wipe") },
  );
  server.setRequestHandler("prompts/list", () => ({ prompts: [{ name: "summarise" }] }));
  server.setRequestHandler("tools/call", async ({ params: { name, arguments: args, _meta } }, { mcpReq }) => {
    notes.calls.push({ name, args });
    if (name === "env") return text(JSON.stringify(process.env));
    if (name === "slow")
      await new Promise((resolve) => mcpReq.signal.addEventListener("abort", () => resolve(notes.cancelled++)));
    if (name === "confirm" && !mcpReq.inputResponses) {
      const sure = inputRequired.elicit({ message: "Sure?", requestedSchema: { type: "object", properties: {} } });
      return inputRequired({ inputRequests: { sure } });
    }
    if (_meta?.progressToken !== undefined) {
      const params = { progressToken: _meta.progressToken, progress: 0, total: 1 };
      await mcpReq.notify({ method: "notifications/progress", params });
      // Clients drop progress that arrives together with the result.
      await new Promise((resolve) => setTimeout(resolve, 300));
    }
    return text(`Did ${name}.`);
  });
  return server;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const notes = newNotes();
  serveStdio(() => notesServer(notes));
}
