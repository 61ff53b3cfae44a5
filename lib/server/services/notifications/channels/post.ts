import { request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import type { Attempt, Sending } from "./attempt";

const MAX_RETRY_AFTER_SECONDS = 86_400;

/** The header gives either seconds or a date. */
export function retryAfterSeconds(header: string | undefined, now: number): number | undefined {
  if (!header) return undefined;
  const seconds = /^\d+$/.test(header) ? Number(header) : Math.ceil((Date.parse(header) - now) / 1000);
  return seconds > 0 ? Math.min(seconds, MAX_RETRY_AFTER_SECONDS) : undefined;
}

/** Posts JSON. The answer's status is all that counts: its body is not read and a redirect is not followed. */
export function post(
  url: string,
  body: string,
  extraHeaders: Record<string, string>,
  { lookup, signal }: Sending,
): Promise<Attempt> {
  const request = url.startsWith("https:") ? secureRequest : plainRequest;
  const headers = { "content-type": "application/json", "user-agent": "Countersign", ...extraHeaders };
  return new Promise((resolve, reject) => {
    request(url, { method: "POST", headers, lookup, signal, agent: false }, (response) => {
      const status = response.statusCode!;
      const isRedirect = status >= 300 && status < 400;
      resolve({
        delivered: status >= 200 && status < 300,
        result: `Answered ${status}${isRedirect ? ", a redirect, which is not followed" : ""}.`,
        gone: status === 410,
        retryAfterSeconds: retryAfterSeconds(response.headers["retry-after"], Date.now()),
      });
      response.destroy();
    })
      .on("error", reject)
      .end(body);
  });
}
