import { Duplex } from "node:stream";
import type { Worker } from "node:worker_threads";
import type { Exchange } from "./worker";

const TERMINATE = 0x58;
let lastSession = 0;

/** Stands in for the TCP socket of the `pg` client and carries its messages to the worker. */
export class WorkerSocket extends Duplex {
  readonly #session = ++lastSession;
  readonly #worker: Worker;
  readonly #onMessage = ({ session, bytes }: Exchange): void => {
    if (session === this.#session) this.push(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  };
  readonly #onExit = (): void => void this.destroy(new Error("The embedded database stopped."));

  constructor(worker: Worker) {
    super();
    this.#worker = worker.on("message", this.#onMessage).on("exit", this.#onExit);
  }

  connect(): void {
    process.nextTick(() => this.emit("connect"));
  }

  setNoDelay(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  // The client corks each query, so one call holds the whole of it, as PGlite requires.
  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    const bytes = new Uint8Array(Buffer.concat(chunks.map(({ chunk }) => chunk)));
    if (bytes[0] === TERMINATE) this.destroy();
    else this.#worker.postMessage({ session: this.#session, bytes } satisfies Exchange, [bytes.buffer]);
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#worker.off("message", this.#onMessage).off("exit", this.#onExit);
    done(error);
  }
}
