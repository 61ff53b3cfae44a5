import { STATUS_CODES } from "node:http";
import { InsufficientScopeError, SdkHttpError } from "@modelcontextprotocol/client";
import { getGlobalDispatcher } from "undici";
import { quoted } from "@/lib/policy/text";

const CONNECT_ERROR_CODES = new Set(["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"]);

/** `fetch` without its 300-second limits on headers and on a silent body. The MCP client decides how long a call may take. */
export function fetchWithoutTimeout(url: string | URL, init?: RequestInit): Promise<Response> {
  const dispatcher = getGlobalDispatcher().compose(
    (dispatch) => (options, handler) => dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
  );
  return fetch(url, { ...init, dispatcher } as RequestInit);
}

/** For an HTTP error status from the server, an error that names it. Any other `error` is returned as it is. */
export function explainHttpError(error: unknown): unknown {
  if (!(error instanceof SdkHttpError || error instanceof InsufficientScopeError)) return error;
  const { status, text } = error instanceof SdkHttpError ? error.data : { status: 403, text: error.message };
  const statusLine = `HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trim();
  const detail = typeof text === "string" && text.trim() ? `: ${quoted(text.trim())}` : "";
  const advice = 'Check --url, and give any credential with --header "Authorization: ...".';
  return new Error(`The MCP server answered ${statusLine}${detail}. ${advice}`, { cause: error });
}

/** True if `error` proves that the server did not process the request: a 4xx status, or a failure to connect. */
export function isUnprocessedRequest({ cause }: Error): boolean {
  if (cause instanceof SdkHttpError) return cause.status >= 400 && cause.status < 500;
  if (cause instanceof InsufficientScopeError) return true;
  return CONNECT_ERROR_CODES.has((cause as NodeJS.ErrnoException | undefined)?.code ?? "");
}
