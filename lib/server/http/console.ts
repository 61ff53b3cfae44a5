import type { IncomingMessage, RequestListener, Server } from "node:http";
import { Problem } from "@/lib/contracts/problem";
import { applyBrowserPolicy } from "../auth/browser-policy";
import { clientAddress } from "../auth/client-address";
import { hasSessionCookie } from "../auth/session-cookie";
import { asProblem } from "../failure";
import type { Gate } from "../gate";
import { packagePath } from "../package-root";
import { CLIENT_ADDRESS_HEADER, shareGate } from "../runtime";
import { isBodyWithin } from "./body-size";
import { sendProblem } from "./respond";

interface ConsoleOptions {
  server: Server;
  host: string;
  port: number;
  dev: boolean;
}

/** As in next.config.mjs. Next stops reading there too, but answers 500. */
const MAX_ACTION_MIB = 32;
/** Next parses an action's body before the action checks who sent it, and 32 MiB of JSON can take a gigabyte. */
const MAX_SIGNED_OUT_KIB = 64;

async function refuseLargeBody(gate: Gate, request: IncomingMessage): Promise<void> {
  const { headers } = request;
  if (headers["next-action"] && Number(headers["content-length"]) > MAX_ACTION_MIB * 2 ** 20) {
    throw new Problem("too_large", `A form or upload may have at most ${MAX_ACTION_MIB} MiB.`);
  }
  if ((await isBodyWithin(request, MAX_SIGNED_OUT_KIB * 1024)) || (await hasSessionCookie(gate, headers))) return;
  // Node discards an unread body by itself, but not one that `isBodyWithin` has begun to buffer.
  request.resume();
  throw new Problem("unauthorized", `Sign in first. Until then, a body may have at most ${MAX_SIGNED_OUT_KIB} KiB.`);
}

/** Starts Next in this process, where its pages and actions reach the same gate as the agent API. */
export async function startConsole(gate: Gate, { server, host, port, dev }: ConsoleOptions): Promise<RequestListener> {
  shareGate(gate);
  Object.assign(process.env, { NODE_ENV: dev ? "development" : "production", NEXT_TELEMETRY_DISABLED: "1" });
  const { default: next } = await import("next");
  const app = next({ dev, webpack: true, dir: packagePath(), hostname: host, port, httpServer: server });
  await app.prepare();
  const handle = app.getRequestHandler();
  return async (request, response) => {
    const { headers, socket } = request;
    headers[CLIENT_ADDRESS_HEADER] = clientAddress(
      socket.remoteAddress ?? "",
      String(headers["x-forwarded-for"] ?? ""),
      gate.settings.trustedProxies,
    );
    // Next fetches an action's redirect from this very server, which speaks plain HTTP whatever stands in front of it.
    headers["x-forwarded-proto"] = "http";
    try {
      await refuseLargeBody(gate, request);
      applyBrowserPolicy(request, response, { publicUrl: gate.publicUrl, isDevelopment: dev });
    } catch (error) {
      return sendProblem(response, asProblem(error));
    }
    void handle(request, response);
  };
}
