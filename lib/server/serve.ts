import type { RequestListener } from "node:http";
import { Problem } from "@/lib/contracts/problem";
import type { Settings } from "./config";
import { claimFolder } from "./db/embedded/folder-lock";
import { asProblem } from "./failure";
import { type Gate, openGate } from "./gate";
import { startConsole } from "./http/console";
import { frontDoor } from "./http/front-door";
import { Listener } from "./http/listener";
import { metricsRoute } from "./http/metrics";
import { sendProblem } from "./http/respond";
import { startJobs } from "./jobs/schedule";
import { logger } from "./logger";
import { serveOperator } from "./operator/channel";
import { saveServedUrl } from "./operator/served-url";
import { requireNoRollback, tryKeepCheckpoint } from "./services/checkpoints/kept-checkpoint";

export interface ServeOptions {
  host: string;
  port: number;
  dev?: boolean;
  /** False serves the agent API alone. */
  withConsole?: boolean;
}

export interface RunningServer {
  gate: Gate;
  port: number;
  /** Finishes the requests under way, then closes the database. */
  stop(): Promise<void>;
}

export async function serve(settings: Settings, options: ServeOptions): Promise<RunningServer> {
  const { host, dev = false, withConsole = true } = options;
  const undo: (() => Promise<void>)[] = [];
  const stop = async (): Promise<void> => {
    for (let step = undo.pop(); step; step = undo.pop()) await step();
  };
  try {
    const lock = settings.databaseUrl ? undefined : await claimFolder(settings.dataDir);
    if (lock) undo.push(lock.release);
    if (lock && !lock.held) throw new Problem("invalid_setup", `Another server is already using ${settings.dataDir}.`);

    const listener = new Listener();
    const port = await listener.listen(host, options.port);
    undo.push(async () => listener.close());

    const gate = await openGate(settings, settings.publicUrl ?? `http://localhost:${port}`);
    undo.push(gate.close);
    await requireNoRollback(gate);
    await tryKeepCheckpoint(gate);
    if (!settings.databaseUrl) await saveServedUrl(settings);
    const serveMetrics = await metricsRoute(gate);
    undo.push(startJobs(gate));
    // A tampered configuration stops decisions, not the server: people need the console to see the alarm.
    await gate.log.configuration().catch((error: unknown) => logger.error(asProblem(error).message));
    lock?.serve(serveOperator(gate));

    const noConsole: RequestListener = (_, response) =>
      sendProblem(response, new Problem("not_found", "The console is off."));
    const { server } = listener;
    const serveConsole = withConsole ? await startConsole(gate, { server, host, port, dev }) : noConsole;
    listener.answer = frontDoor(gate, serveConsole, serveMetrics);
    undo.push(() => listener.drain(settings, () => gate.events.publish({ topic: "shutdown" })));
    return { gate, port, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
