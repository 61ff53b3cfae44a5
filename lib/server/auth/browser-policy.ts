// What the server adds to, and demands of, every request to the console before Next sees it.
import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { Problem } from "@/lib/contracts/problem";

export const WANTED_PATH_HEADER = "x-countersign-path";

function contentSecurityPolicy(nonce: string, isDevelopment: boolean): string {
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}' 'strict-dynamic' 'wasm-unsafe-eval'${isDevelopment ? " 'unsafe-eval'" : ""}`,
    `style-src 'self' ${isDevelopment ? "'unsafe-inline'" : `'nonce-${nonce}'`}`,
    "style-src-attr 'unsafe-inline'",
    "img-src 'self' data:",
    "worker-src 'self'",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}

/** A browser names the page that sent a request. Another port of this host is another site too. */
function refuseForgery({ method, headers }: IncomingMessage, publicUrl: string): void {
  if (method === "GET" || method === "HEAD") return;
  const { origin, host, "sec-fetch-site": site = "same-origin" } = headers;
  const isOurs = origin === undefined || [publicUrl, `http://${host}`, `https://${host}`].includes(origin);
  if (!isOurs || site !== "same-origin") {
    throw new Problem("forbidden", `This request came from another site. The console's address is ${publicUrl}.`);
  }
  // Next repeats the check against this header, which a reverse proxy may have left out.
  if (origin) headers["x-forwarded-host"] = new URL(origin).host;
}

/** Throws a `Problem` if another site made the request. */
export function applyBrowserPolicy(
  request: IncomingMessage,
  response: ServerResponse,
  { publicUrl, isDevelopment }: { publicUrl: string; isDevelopment: boolean },
): void {
  refuseForgery(request, publicUrl);
  const nonce = randomBytes(16).toString("base64");
  const policy = contentSecurityPolicy(nonce, isDevelopment);
  // Next takes the nonce for its scripts from the request's policy header.
  Object.assign(request.headers, {
    "content-security-policy": policy,
    "x-nonce": nonce,
    [WANTED_PATH_HEADER]: request.url,
  });
  response.setHeader("Content-Security-Policy", policy);
  response.setHeader("X-Frame-Options", "DENY");
  response.setHeader("X-Content-Type-Options", "nosniff");
  response.setHeader("Referrer-Policy", "same-origin");
  response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
  if (publicUrl.startsWith("https:")) response.setHeader("Strict-Transport-Security", "max-age=31536000");
}
