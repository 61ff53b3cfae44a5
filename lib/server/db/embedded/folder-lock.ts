// A lock that dies with its process. Each contender listens on a socket of its own in the folder and only then looks
// for others, so two can never both find themselves alone. The holder's socket is also where commands reach it.
import { randomBytes, randomInt } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, readdir, rm, symlink } from "node:fs/promises";
import { createServer, request, type RequestListener } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Problem } from "@/lib/contracts/problem";
import { makePrivateFolder } from "../../durable-file";

const MAX_WAIT_MS = 120_000;
// Socket paths are limited to about 100 bytes, file name included.
const MAX_FOLDER_BYTES = 80;

type FolderClaim = { release(): Promise<void> } & (
  { held: true; serve(listener: RequestListener): void } | { held: false; serverSocket: string }
);

/** Takes the lock, or finds the server that holds it. Waits for a holder that is not serving, such as a command. */
export async function claimFolder(dataDir: string): Promise<FolderClaim> {
  const { folder, discard } = await reachableLockFolder(dataDir);
  for (const deadline = Date.now() + MAX_WAIT_MS; Date.now() < deadline; await sleep(randomInt(20, 120))) {
    const own = join(folder, `${randomBytes(6).toString("hex")}.sock`);
    let serving: RequestListener | undefined;
    const server = createServer({ requestTimeout: 0 }, (incoming, response) => {
      if (serving && incoming.method === "POST") serving(incoming, response);
      else response.writeHead(serving ? 204 : 503).end();
    });
    await once(server.listen(own), "listening");
    const withdraw = async (): Promise<void> => {
      server.close().closeAllConnections();
      await once(server, "close");
    };

    const others = (await readdir(folder)).map((name) => join(folder, name)).filter((path) => path !== own);
    const states = await Promise.all(others.map(probe));
    if (states.every((state) => state === "dead") && existsSync(own)) {
      return { held: true, serve: (listener) => void (serving = listener), release: () => withdraw().then(discard) };
    }
    await withdraw();
    const serverSocket = others[states.indexOf("serving")];
    if (serverSocket) return { held: false, serverSocket, release: discard };
  }
  await discard();
  throw new Problem("invalid_setup", `Another process keeps the data folder ${dataDir} locked.`);
}

function probe(socketPath: string): Promise<"serving" | "busy" | "dead"> {
  return new Promise((resolve) => {
    const attempt = request({ socketPath, agent: false, timeout: 5000 }, (response) => {
      resolve(response.resume().statusCode === 204 ? "serving" : "busy");
    });
    attempt.on("timeout", () => attempt.destroy());
    attempt.on("error", ({ code }: NodeJS.ErrnoException) => {
      const isDead = code === "ECONNREFUSED" || code === "ENOENT";
      resolve(isDead ? rm(socketPath, { force: true }).then(() => "dead") : "busy");
    });
    attempt.end();
  });
}

async function reachableLockFolder(dataDir: string): Promise<{ folder: string; discard(): Promise<void> }> {
  const folder = join(dataDir, "lock");
  await makePrivateFolder(folder);
  if (Buffer.byteLength(folder) <= MAX_FOLDER_BYTES) return { folder, discard: async () => {} };
  const shortcut = await mkdtemp(join(tmpdir(), "cs-"));
  await symlink(folder, join(shortcut, "l"));
  return { folder: join(shortcut, "l"), discard: () => rm(shortcut, { recursive: true, force: true }) };
}
