// Built on node:http, not fetch: loading fetch nearly doubles the start of a short-lived process such as a hook.
import http from "node:http";
import { UnavailableError } from "./errors";

const MAX_ANSWER_BYTES = 32 * 1024 * 1024;
// The time-out closes idle connections, before the server or a proxy does.
const POOL = { keepAlive: true, timeout: 4000 };
const plainPool = new http.Agent(POOL);
let securePool: http.Agent | undefined;

interface Exchange {
  url: string;
  method: "GET" | "POST";
  headers: Record<string, string>;
  body?: string | undefined;
  /** Covers the whole answer, so that a trickle cannot hold the caller. */
  timeoutMs: number;
  signal?: AbortSignal | undefined;
}

export interface Answer {
  status: number;
  retryAfter: string | undefined;
  text: string;
}

/** One request and its whole answer. Redirects are not followed, so the key goes to one address only. */
export async function exchange({ url, method, headers, body, timeoutMs, signal }: Exchange): Promise<Answer> {
  const https = url.startsWith("https:") ? (await import("node:https")).default : undefined;
  const agent = https ? (securePool ??= new https.Agent(POOL)) : plainPool;
  return new Promise((resolve, reject) => {
    const request = (https ?? http).request(url, { method, headers, agent, signal });
    const timer = setTimeout(() => {
      fail(new UnavailableError("timeout", `Countersign did not answer within ${timeoutMs / 1000} s.`));
    }, timeoutMs);
    function fail(error: unknown): void {
      clearTimeout(timer);
      reject(error);
      request.destroy();
    }
    function lose(cause: NodeJS.ErrnoException): void {
      const message = `Countersign cannot be reached at ${new URL(url).origin} (${cause.code ?? cause.message}).`;
      fail(signal?.aborted ? signal.reason : new UnavailableError("unreachable", message, { cause }));
    }
    request.on("error", lose).on("response", (response) => {
      const chunks: Buffer[] = [];
      let size = 0;
      response.on("error", lose).on("data", (chunk: Buffer) => {
        size += chunk.length;
        if (size <= MAX_ANSWER_BYTES) chunks.push(chunk);
        else fail(new UnavailableError("invalid_answer", "The answer is larger than any that Countersign gives."));
      });
      response.on("end", () => {
        clearTimeout(timer);
        const text = Buffer.concat(chunks).toString("utf8");
        resolve({ status: response.statusCode!, retryAfter: response.headers["retry-after"], text });
      });
    });
    request.end(body);
  });
}
