// A throw-away PostgreSQL on loopback with its default, durable settings, for tests and benchmarks.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface ScratchPostgres {
  url: string;
  start(): void;
  /** As in a crash: nothing is flushed on the way out. */
  crash(): void;
  shutDown(): void;
  remove(): void;
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

const output = (program: string, ...args: string[]): string => execFileSync(program, args, { encoding: "utf8" }).trim();

/** PostgreSQL refuses to run as root. */
export function postgresOwner(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  return { uid: Number(output("id", "-u", "nobody")), gid: Number(output("id", "-g", "nobody")) };
}

export async function startScratchPostgres(parent: string = tmpdir()): Promise<ScratchPostgres> {
  const programs = output("pg_config", "--bindir");
  const owner = postgresOwner();
  const template = join(parent, "countersign-postgres-XXXXXX");
  const folder = execFileSync("mktemp", ["-d", template], { ...owner, encoding: "utf8" }).trim();
  const run = (program: string, ...args: string[]): void =>
    void execFileSync(join(programs, program), ["-D", join(folder, "db"), ...args], {
      ...owner,
      cwd: folder,
      stdio: "pipe",
    });

  const port = await freePort();
  let isRunning = false;
  const postgres: ScratchPostgres = {
    url: `postgresql://postgres@127.0.0.1:${port}/postgres`,
    start() {
      run("pg_ctl", "start", "--wait", "--log", join(folder, "log"), "-o", `-p ${port} -h 127.0.0.1 -k ${folder}`);
      isRunning = true;
    },
    crash() {
      run("pg_ctl", "stop", "--mode", "immediate");
      isRunning = false;
    },
    shutDown() {
      run("pg_ctl", "stop", "--mode", "fast");
      isRunning = false;
    },
    remove() {
      if (isRunning) postgres.crash();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync");
  postgres.start();
  return postgres;
}
