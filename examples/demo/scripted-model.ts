// Not a model: an OpenAI-compatible server on loopback that answers from a script. The demo, the tests and the
// benchmark share it.
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

export interface Turn {
  /** The request, as the model is given it. */
  request: string;
  /** What it has been told in answer to each of its tool calls so far. */
  results: string[];
  messages: { role: string; content: string | null }[];
  tools: { function: { name: string; description?: string; parameters: object } }[];
}

export type Reply =
  /** `call` is a capability, such as `firewall.ban_ip`. A string as `args` is sent as it is. */
  | { call: string; args?: object | string; rationale?: string }
  | { say: string }
  /** For misbehaving: the script answers by itself, or never. */
  | { raw(response: ServerResponse): void };

/** A list gives one reply for each tool call answered so far, and repeats its last. */
type Script = Reply[] | ((turn: Turn) => Reply | Promise<Reply>);

interface ScriptedModel {
  /** The settings that point a server at it. */
  env: { COUNTERSIGN_LLM_URL: string; COUNTERSIGN_LLM_MODEL: string };
  /** May be replaced at any time. */
  script: Script;
  requests: { path: string; headers: IncomingHttpHeaders; body: string }[];
  /** Every byte that it was sent: request lines, headers and bodies. */
  received(): string;
  stop(): Promise<void>;
}

function choiceOf(reply: Exclude<Reply, { raw: unknown }>, id: string): object {
  if ("say" in reply) return { finish_reason: "stop", message: { role: "assistant", content: reply.say } };
  const { call, args = {}, rationale = null } = reply;
  const called = { name: call.replace(".", "__"), arguments: typeof args === "string" ? args : JSON.stringify(args) };
  const tool_calls = [{ id, type: "function", function: called }];
  return { finish_reason: "tool_calls", message: { role: "assistant", content: rationale, tool_calls } };
}

export async function startScriptedModel(script: Script = [{ say: "Done." }]): Promise<ScriptedModel> {
  async function answer(body: string, response: ServerResponse): Promise<void> {
    const { messages, tools = [] } = JSON.parse(body) as Turn;
    const said = (role: string): string[] => messages.flatMap((each) => (each.role === role ? each.content! : []));
    const turn = { request: said("user")[0]!, results: said("tool"), messages, tools };
    const { script } = model;
    const reply = Array.isArray(script) ? (script[turn.results.length] ?? script.at(-1)!) : await script(turn);
    if ("raw" in reply) return reply.raw(response);
    const choices = [{ index: 0, ...choiceOf(reply, `call_${turn.results.length}`) }];
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ id: "scripted", object: "chat.completion", created: 0, model: "scripted", choices }));
  }

  const server = createServer((request, response) => {
    buffer(request)
      .then((bytes) => {
        model.requests.push({ path: request.url!, headers: request.headers, body: bytes.toString() });
        return answer(bytes.toString(), response);
      })
      .catch((error: unknown) => response.writeHead(500).end(String(error)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const model: ScriptedModel = {
    env: { COUNTERSIGN_LLM_URL: url, COUNTERSIGN_LLM_MODEL: "scripted" },
    script,
    requests: [],
    received: () => model.requests.map(({ path, headers, body }) => path + JSON.stringify(headers) + body).join("\n"),
    stop: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
  return model;
}
