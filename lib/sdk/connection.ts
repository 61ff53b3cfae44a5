import { LARGE_INTEGERS_HEADER } from "@/lib/json/large-integers";
import { isJsonObject, type JsonObject } from "@/lib/json/value";
import { ApiError, RateLimitedError, UnavailableError } from "./errors";
import { type Answer, exchange } from "./exchange";
import { apiKeyOf, serverUrl } from "./settings";
import { sleep } from "./waiting";

const FIRST_BACKOFF_MS = 100;
const BUSY = new Set([429, 502, 503, 504]);

export interface ConnectionOptions {
  /** Default: `COUNTERSIGN_URL`. */
  url?: string | undefined;
  /** Default: `COUNTERSIGN_API_KEY`. */
  apiKey?: string | undefined;
  /** For each attempt at a request, not counting the wait for a reviewer. Default: 10,000. */
  timeoutMs?: number | undefined;
  /** Further attempts after the gate was unreachable, slow or busy. Default: 3. */
  retries?: number | undefined;
  /** Asked to stay away for longer, a call fails at once instead of holding its caller. Default: 30,000. */
  maxPauseMs?: number | undefined;
}

interface Call {
  method: "GET" | "POST";
  /** Under /api/v1. */
  path: string;
  /** JSON text. */
  body?: string | undefined;
  headers?: Record<string, string>;
  /** How long the server may hold the request. */
  holdMs?: number;
  /** Sent again only if the gate itself turned it away or no connection was made. */
  atMostOnce?: boolean;
  onRetry?: (error: UnavailableError) => void;
  signal?: AbortSignal | undefined;
}

/** Authenticated requests to the agent API, with bounded retries. */
export class Connection {
  readonly url: string;
  readonly #authorization: string;
  readonly #timeoutMs: number;
  readonly #retries: number;
  readonly #maxPauseMs: number;

  constructor({ url, apiKey, timeoutMs = 10_000, retries = 3, maxPauseMs = 30_000 }: ConnectionOptions) {
    this.url = serverUrl(url);
    this.#authorization = `Bearer ${apiKeyOf(apiKey)}`;
    this.#timeoutMs = timeoutMs;
    this.#retries = retries;
    this.#maxPauseMs = maxPauseMs;
  }

  /** Resolves to the JSON object of a 200 answer. */
  async send(call: Call): Promise<JsonObject> {
    for (let attempt = 0; ; attempt++) {
      let answer: Answer | undefined;
      try {
        answer = await this.#exchange(call);
        return bodyOf(answer);
      } catch (error) {
        const backoff = FIRST_BACKOFF_MS * 2 ** Math.min(attempt, 6) * (1 + Math.random());
        const pause = Math.max(backoff, retryAfterMs(answer?.retryAfter));
        if (!(attempt < this.#retries) || pause > this.#maxPauseMs || !mayRetry(call, error)) throw error;
        call.onRetry?.(error);
        await sleep(pause, call.signal);
      }
    }
  }

  #exchange({ method, path, body, headers, holdMs = 0, signal }: Call): Promise<Answer> {
    return exchange({
      url: `${this.url}/api/v1${path}`,
      method,
      headers: {
        ...headers,
        authorization: this.#authorization,
        "content-type": "application/json",
        [LARGE_INTEGERS_HEADER]: "exact",
      },
      body,
      timeoutMs: this.#timeoutMs + holdMs,
      signal,
    });
  }
}

/** An outage, as opposed to a refusal or nonsense. */
export function mayPass(error: unknown): error is UnavailableError {
  return error instanceof UnavailableError && error.code !== "invalid_answer";
}

function mayRetry({ atMostOnce }: Call, error: unknown): error is UnavailableError {
  if (!mayPass(error)) return false;
  const { cause } = error;
  return !atMostOnce || cause instanceof ApiError || (cause as NodeJS.ErrnoException)?.code === "ECONNREFUSED";
}

function retryAfterMs(header = "0"): number {
  return (/^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()) || 0;
}

function bodyOf({ status, text, retryAfter }: Answer): JsonObject {
  const body = objectIn(text);
  if (status === 200 && body) return body;
  const { code, detail } = body ?? {};
  const problem =
    typeof code === "string" && typeof detail === "string" ? new ApiError(status, code, detail) : undefined;
  if (problem?.code === "rate_limited") throw new RateLimitedError(problem, retryAfterMs(retryAfter));
  if (BUSY.has(status)) {
    const message = `Countersign is unavailable (HTTP ${status}). ${problem?.message ?? ""}`.trim();
    throw new UnavailableError("unavailable", message, { cause: problem });
  }
  throw (
    problem ??
    new UnavailableError("invalid_answer", `The answer (HTTP ${status}) is not Countersign's. Check COUNTERSIGN_URL.`)
  );
}

function objectIn(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
