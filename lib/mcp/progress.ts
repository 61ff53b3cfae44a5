import type { JSONRPCNotification, ProgressToken } from "@modelcontextprotocol/client";

const HEARTBEAT_MS = 10_000;

/** Tells a client that its call is waiting, then keeps the server's own progress above what was sent. */
export class Progress {
  readonly #sent = new Map<unknown, number>();

  constructor(private readonly notify: (notification: JSONRPCNotification) => void) {}

  /** Repeats the message until the returned function is called. Only a client that gave a token may be sent any. */
  keepAlive(progressToken: ProgressToken | undefined, message: string): () => void {
    if (progressToken === undefined) return () => {};
    const beat = (): void => {
      const progress = this.#sent.get(progressToken) ?? 0;
      this.#sent.set(progressToken, progress + 1);
      this.notify({ jsonrpc: "2.0", method: "notifications/progress", params: { progressToken, progress, message } });
    };
    beat();
    const timer = setInterval(beat, HEARTBEAT_MS);
    return () => clearInterval(timer);
  }

  shifted(notification: JSONRPCNotification): JSONRPCNotification {
    const { params = {} } = notification;
    const offset = this.#sent.get(params.progressToken);
    if (offset === undefined) return notification;
    const shift = (value: unknown): unknown => (typeof value === "number" ? value + offset : value);
    return { ...notification, params: { ...params, progress: shift(params.progress), total: shift(params.total) } };
  }

  forget(progressToken: ProgressToken | undefined): void {
    this.#sent.delete(progressToken);
  }
}
