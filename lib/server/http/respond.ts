import { type OutgoingHttpHeaders, type ServerResponse, STATUS_CODES } from "node:http";
import type { Problem } from "@/lib/contracts/problem";
import type { ProblemBody } from "@/lib/contracts/problem-body";
import { refusals } from "../metrics/counts";

export function send(
  response: ServerResponse,
  status: number,
  type: string,
  body: string | Buffer,
  extra?: OutgoingHttpHeaders,
): void {
  response.writeHead(status, {
    "content-type": type,
    "content-length": Buffer.byteLength(body),
    "cache-control": "no-store",
    ...extra,
  });
  response.end(body);
}

/** A string is taken to be JSON already. */
export function sendJson(response: ServerResponse, value: unknown): void {
  send(response, 200, "application/json", typeof value === "string" ? value : JSON.stringify(value));
}

function headersOf({ status, retryAfterSeconds = 1 }: Problem): OutgoingHttpHeaders | undefined {
  if (status === 401) return { "www-authenticate": "Bearer" };
  return status === 429 || status === 503 ? { "retry-after": String(retryAfterSeconds) } : undefined;
}

export const PROBLEM_TYPE = "application/problem+json";

/** An RFC 9457 problem document. */
export function problemDocument({ status, code, message }: Problem): string {
  const document: ProblemBody = { type: "about:blank", title: STATUS_CODES[status]!, status, code, detail: message };
  return JSON.stringify(document);
}

export function sendProblem(response: ServerResponse, problem: Problem): void {
  refusals.add(problem.code);
  send(response, problem.status, PROBLEM_TYPE, problemDocument(problem), headersOf(problem));
}
