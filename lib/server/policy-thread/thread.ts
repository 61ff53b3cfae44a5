import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { Problem } from "@/lib/contracts/problem";
import { packagePath } from "../package-root";
import type { Job, Tasks } from "./tasks";

/** A large file leaves a large heap behind, so an idle thread is ended. */
const IDLE_MS = 30_000;

/**
 * Reads and analyses policies and catalogs, one at a time, where that cannot stall decisions. Reach it through the
 * gate: Next's copy of this module would not find the worker's file.
 */
export class PolicyThread {
  #worker: Worker | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #idle: NodeJS.Timeout | undefined;

  run<Task extends keyof Tasks>(task: Task, ...input: Parameters<Tasks[Task]>): Promise<ReturnType<Tasks[Task]>> {
    const result = this.#turn.then(() => this.#ask({ task, input }));
    this.#turn = result.catch(() => this.#end());
    return result as Promise<ReturnType<Tasks[Task]>>;
  }

  async close(): Promise<void> {
    await this.#turn;
    await this.#end();
  }

  async #ask(job: Job): Promise<unknown> {
    clearTimeout(this.#idle);
    const worker = (this.#worker ??= new Worker(packagePath("dist/policy-worker.mjs")));
    worker.ref();
    worker.postMessage(job);
    const [result] = await once(worker, "message").catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
      throw new Problem(
        "too_large",
        "The server has too little memory for this file. Shorten it, or raise Node's --max-old-space-size.",
      );
    });
    worker.unref();
    this.#idle = setTimeout(() => void this.#end(), IDLE_MS).unref();
    return result;
  }

  async #end(): Promise<void> {
    clearTimeout(this.#idle);
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }
}
