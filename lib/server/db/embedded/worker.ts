// Runs PGlite on a thread of its own, where its queries and syncs cannot stall the server.
import { parentPort, workerData } from "node:worker_threads";
import { startEngine } from "./engine";

export interface Exchange {
  session: number;
  bytes: Uint8Array;
}

const port = parentPort!;
const engine = await startEngine(workerData as string, () => process.exit(1));
let currentSession = 0;
let turn = Promise.resolve();

async function answer(request: Exchange | "close"): Promise<void> {
  if (request === "close") return engine.close().then(() => process.exit(0));
  if (request.session < currentSession) return;
  if (request.session > currentSession) {
    // PGlite has one session for life, so a new connection has to clear what the last one left behind.
    currentSession = request.session;
    await engine.exec("ROLLBACK; DEALLOCATE ALL; SELECT pg_advisory_unlock_all()");
  }
  // The other raw calls also parse each answer and keep it for ever, so memory would grow with every row read.
  const parts: Uint8Array[] = [];
  await engine.execProtocolRawStream(request.bytes, { syncToFs: false, onRawData: (part) => parts.push(part.slice()) });
  const bytes = new Uint8Array(Buffer.concat(parts));
  port.postMessage({ session: request.session, bytes } satisfies Exchange, [bytes.buffer as ArrayBuffer]);
}

port.on("message", (request: Exchange | "close") => void (turn = turn.then(() => answer(request))));
