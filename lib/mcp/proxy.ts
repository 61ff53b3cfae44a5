import {
  INTERNAL_ERROR,
  INVALID_REQUEST,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type JSONRPCResponse,
  type RequestId,
  type Transport,
} from "@modelcontextprotocol/client";
import type { Countersign } from "@/lib/sdk/client";
import { unlessAborted } from "@/lib/sdk/waiting";
import { GatedCalls } from "./gated-calls";
import { decodeLargeIntegers, encodeLargeIntegers } from "./large-integers";
import { failure, log } from "./messages";
import { Progress } from "./progress";
import { ToolList } from "./tool-list";
import { Upstream } from "./upstream";

const FLUSH_MS = 3000;

interface ProxyOptions {
  namespace: string;
  gate: Countersign;
  client: Transport;
  server: Transport;
}

/**
 * Relays between a client and a server, and gates `tools/call`. Resolves once either has gone and every waiting
 * approval is withdrawn: to undefined if the client left, or else to what became of the server.
 */
export async function runProxy({ namespace, gate, client, server }: ProxyOptions): Promise<string | undefined> {
  const toClient = (message: JSONRPCMessage): void => void client.send(encodeLargeIntegers(message)).catch(() => {});
  const upstream = new Upstream(server);
  const progress = new Progress(toClient);
  const tools = new ToolList(namespace, upstream, gate.connection);
  const calls = new GatedCalls({ namespace, gate, upstream, tools, progress });
  const open = new Map<RequestId, { cancel: AbortController; done: Promise<void> }>();

  function answer(request: JSONRPCRequest, signal: AbortSignal): Promise<JSONRPCResponse> {
    if (request.method === "tools/call") return calls.answer(request, signal);
    return request.method === "tools/list" ? tools.answer(request, signal) : upstream.request(request, signal);
  }

  function begin(request: JSONRPCRequest): void {
    const { id } = request;
    if (open.has(id)) return toClient(failure(id, INVALID_REQUEST, "A request with this id is still open."));
    const cancel = new AbortController();
    const done = answer(request, cancel.signal)
      .catch((error: Error) => failure(id, INTERNAL_ERROR, error.message))
      .then((response) => {
        open.delete(id);
        if (!cancel.signal.aborted) toClient(response);
      });
    open.set(id, { cancel, done });
  }

  function fromClient(message: JSONRPCMessage): void {
    if (!("method" in message)) upstream.tell(message);
    else if ("id" in message) begin(message);
    else if (message.method === "notifications/cancelled")
      open.get(message.params?.requestId as RequestId)?.cancel.abort();
    // Some servers would run a call that has no id.
    else if (message.method.startsWith("notifications/")) upstream.tell(message);
  }

  const fault = await new Promise<string | undefined>((end, fail) => {
    client.onmessage = (message) => fromClient(decodeLargeIntegers(message));
    client.onerror = (error) => log(error.message);
    client.onclose = () => end(undefined);
    const started = upstream.start({
      onGone: end,
      onPush(message) {
        if (message.method === "notifications/tools/list_changed") tools.forget();
        toClient(message.method === "notifications/progress" ? progress.shifted(message) : message);
      },
    });
    started.then(() => client.start()).catch(fail);
  });

  client.onmessage = undefined;
  for (const [id, { cancel }] of open) {
    if (fault && !cancel.signal.aborted) toClient(failure(id, INTERNAL_ERROR, fault));
    cancel.abort();
  }
  const withdrawn = Promise.all([...open.values()].map(({ done }) => done)).then(() => gate.flush());
  await Promise.all([unlessAborted(withdrawn, AbortSignal.timeout(FLUSH_MS)).catch(() => {}), upstream.close()]);
  await client.close();
  return fault;
}
