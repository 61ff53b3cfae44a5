import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Problem } from "@/lib/contracts/problem";
import type { Settings } from "../config";
import { logger } from "../logger";
import { sendJson, sendProblem } from "./respond";
import { dropClientsThatDoNotRead, REQUEST_DEADLINES } from "./slow-clients";

export const LIVENESS_PATH = "/livez";
export const READINESS_PATH = "/readyz";

const SWEEP_MS = 20;
/** Browsers open connections ahead of need. One that has sent nothing for this long is not about to. */
const UNUSED_MS = 250;

export function pathOf(url: string): string {
  return url.includes("?") ? url.slice(0, url.indexOf("?")) : url;
}

/** The port, from before the database is open until the last answer. */
export class Listener {
  /** Takes every request but those that the process can answer by itself. */
  answer: RequestListener = (_, response) =>
    sendProblem(response, new Problem("unavailable", "The server is starting."));
  #isStopping = false;
  readonly #sockets = new Set<Socket>();
  readonly #endWatch = dropClientsThatDoNotRead(this.#sockets);

  // Proxies keep idle connections for a minute. Closing sooner would make them fail a request now and then.
  readonly server = createServer({ keepAliveTimeout: 65_000, ...REQUEST_DEADLINES }, (request, response) => {
    const path = pathOf(request.url!);
    if (this.#isStopping) {
      // A client that is told to leave never sends a request down a connection that is being closed.
      response.setHeader("connection", "close");
      if (path === READINESS_PATH) return sendProblem(response, new Problem("unavailable", "The server is stopping."));
    }
    if (path === LIVENESS_PATH) sendJson(response, { status: "ok" });
    else if (response.socket) this.answer(request, response);
    // A pipelined request waits until the answer before it is sent, or unread answers would pile up without bound.
    else response.once("socket", () => process.nextTick(this.answer, request, response));
  }).on("connection", (socket) => this.#sockets.add(socket.once("close", () => this.#sockets.delete(socket))));

  /** Resolves to the port. */
  async listen(host: string, port: number): Promise<number> {
    try {
      await once(this.server.listen({ host, port, backlog: 4096 }), "listening");
    } catch (error) {
      throw new Problem("invalid_setup", `Cannot listen on ${host} port ${port}: ${(error as Error).message}`);
    }
    return (this.server.address() as AddressInfo).port;
  }

  /** Answers what is under way. `endWaits` is called again and again, as a long poll may be about to begin. */
  async drain({ stopDelayMs, stopTimeoutMs }: Settings, endWaits: () => void): Promise<void> {
    this.#isStopping = true;
    await sleep(stopDelayMs);
    const closed = once(this.server.close(), "close");
    const began = performance.now();
    const sweep = setInterval(() => {
      endWaits();
      this.server.closeIdleConnections();
      if (performance.now() - began < UNUSED_MS) return;
      for (const socket of this.#sockets) if (socket.bytesRead === 0) socket.destroy();
    }, SWEEP_MS);
    const cut = setTimeout(() => {
      logger.warn({ connections: this.#sockets.size }, "Requests outlasted COUNTERSIGN_STOP_TIMEOUT and were cut off");
      this.close();
    }, stopTimeoutMs);
    await closed;
    clearInterval(sweep);
    clearTimeout(cut);
  }

  close(): void {
    this.#endWatch();
    this.server.close();
    for (const socket of this.#sockets) socket.destroy();
  }
}
