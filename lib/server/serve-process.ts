import type { Settings } from "./config";
import { logger } from "./logger";
import { type RunningServer, serve, type ServeOptions } from "./serve";
import { captureStrayOutput } from "./stray-output";

/** For the last jobs and closing the database, after the requests. With the defaults, all fits in Docker's 10 s. */
const CLOSING_MS = 4000;

interface ServerProcess extends Pick<RunningServer, "gate"> {
  /** Aborts when a signal has asked the process to stop. */
  stopping: AbortSignal;
}

/** A server that has the process to itself: it takes over `console`, and stops in order on SIGINT or SIGTERM. */
export async function serveProcess(settings: Settings, options: ServeOptions): Promise<ServerProcess> {
  const stopping = new AbortController();
  const release = options.dev ? undefined : captureStrayOutput();
  for (const name of settings.unknownNames) logger.warn({ name }, "This variable is not a setting, and is ignored");
  const starting = serve(settings, options);

  function giveUp(why: string, err?: unknown): never {
    logger.error({ err }, why);
    process.exit(1);
  }

  function stopOn(signal: NodeJS.Signals): void {
    // Ctrl-C under npm arrives twice, so a second signal does not mean "hurry".
    if (stopping.signal.aborted) return;
    stopping.abort();
    logger.info({ signal }, "Stopping");
    const deadlineMs = settings.stopDelayMs + settings.stopTimeoutMs + CLOSING_MS;
    setTimeout(() => giveUp("The server did not stop in time. Every answered request is committed"), deadlineMs);
    starting
      .then(({ stop }) => stop())
      .then(
        () => {
          logger.info("Stopped");
          // Next leaves handles open, so the process would not end by itself.
          process.exit(0);
        },
        (error: unknown) => giveUp("The server did not stop in order", error),
      );
  }
  process.on("SIGINT", stopOn).on("SIGTERM", stopOn);

  try {
    const { gate } = await starting;
    // Node would print the error whole. Next, where it runs, has a handler that logs it and keeps the process up.
    if (options.withConsole === false)
      process.on("uncaughtException", (error) => giveUp("An error was not caught", error));
    return { gate, stopping: stopping.signal };
  } catch (error) {
    // Why it did not start is for the operator, in plain words.
    release?.();
    throw error;
  }
}
