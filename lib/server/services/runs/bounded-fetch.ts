// Built on node:http, because the global fetch can neither pin a checked address nor say whether it had connected.
import {
  Agent as PlainAgent,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type OutgoingHttpHeaders,
  request as plainRequest,
} from "node:http";
import { Agent as SecureAgent, request as secureRequest } from "node:https";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { hostOf } from "../notifications/address";
import { checkedLookup } from "../notifications/resolve";
import { HEAVY_SIZE, takeTurn } from "./turns";

const MAX_ANSWER_BYTES = 1024 * 1024;
export const TOO_LARGE = "The answer is larger than 1 MiB.";

// Node's global agents follow NODE_USE_ENV_PROXY, and a proxy would resolve the host again, unchecked.
const AGENT_OPTIONS = { keepAlive: true, timeout: 5000 };
const plainAgent = new PlainAgent(AGENT_OPTIONS);
const secureAgent = new SecureAgent(AGENT_OPTIONS);

interface Bounds {
  signal: AbortSignal;
  /**
   * Called when the request may begin to reach the server. With it, the request gets a connection of its own: a
   * reused one may have been closed at the other end, which would leave that in doubt.
   */
  onConnect?: () => void;
}

async function* limited(body: IncomingMessage): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_ANSWER_BYTES) throw new Error(TOO_LARGE);
    yield chunk;
  }
  // It is parsed next, and many answers may arrive at once.
  if (size > HEAVY_SIZE) await takeTurn();
}

interface BoundedAnswer {
  status: number;
  headers: IncomingHttpHeaders;
  body: AsyncIterable<Buffer>;
}

/** One request. It follows no redirect, reaches no reserved address and reads no endless answer. */
export async function boundedRequest(
  target: string | URL,
  { method, headers, body }: { method: string | undefined; headers: OutgoingHttpHeaders; body: string | undefined },
  { signal, onConnect }: Bounds,
): Promise<BoundedAnswer> {
  const url = new URL(target);
  const isSecure = url.protocol === "https:";
  const lookup = await checkedLookup(hostOf(url.href), signal);
  const options = {
    method,
    headers: { ...headers, "user-agent": "Countersign" },
    lookup,
    agent: onConnect ? false : isSecure ? secureAgent : plainAgent,
    signal,
  };
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    (isSecure ? secureRequest : plainRequest)(url, options, resolve)
      .on("socket", (socket) => onConnect && socket.once(isSecure ? "secureConnect" : "connect", onConnect))
      .on("error", reject)
      .end(body);
  });
  const status = answer.statusCode!;
  if (status < 300 || status >= 400) return { status, headers: answer.headers, body: limited(answer) };
  answer.destroy();
  // With no Location, no client library can follow it either.
  return { status, headers: {}, body: Readable.from([Buffer.from("Redirects are not followed.")]) };
}

/** The same for a library that wants `fetch`, and sends text. */
export async function boundedFetch(target: string | URL, init: RequestInit, bounds: Bounds): Promise<Response> {
  const { status, headers, body } = await boundedRequest(
    target,
    {
      method: init.method,
      headers: Object.fromEntries(new Headers(init.headers)),
      body: (init.body ?? undefined) as string | undefined,
    },
    { ...bounds, signal: init.signal ? AbortSignal.any([bounds.signal, init.signal]) : bounds.signal },
  );
  const head = {
    status,
    headers: Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]),
  };
  const isStream = headers["content-type"]?.startsWith("text/event-stream") && status === 200;
  if (isStream) return new Response(Readable.toWeb(Readable.from(body)) as ReadableStream, head);
  const whole = await text(body);
  return new Response([204, 205, 304].includes(status) ? null : whole, head);
}

/** A network error in words. When every address of a host refuses, the error has only a code. */
export function describeFault(error: unknown): string {
  const { message, code, cause } = error as NodeJS.ErrnoException;
  return cause instanceof Error ? describeFault(cause) : message || code || "unknown error";
}
