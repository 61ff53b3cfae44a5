import { existsSync, rmSync } from "node:fs";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Deletes the file or directory at `path` when the result is disposed of, or before a signal ends the process. */
export function deleteOnExit(path: string): Disposable {
  function dispose(): void {
    // The embedded database's thread may still be creating files in it.
    for (let attempt = 0; attempt < 10 && existsSync(path); attempt++) {
      try {
        rmSync(path, { recursive: true, force: true });
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "ENOTEMPTY") throw error;
      }
    }
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
  function interrupt(signal: NodeJS.Signals): void {
    dispose();
    process.kill(process.pid, signal);
  }
  for (const signal of SIGNALS) process.on(signal, interrupt);
  return { [Symbol.dispose]: dispose };
}
