// Tells whether the server at a URL is the installation that a command would act on.
import { createPublicKey } from "node:crypto";
import { z } from "zod";
import { Problem } from "@/lib/contracts/problem";
import type { Gate } from "./gate";

export const KEY_SET_PATH = "/.well-known/jwks.json";
export const DATABASE_ID_PATH = "/.well-known/countersign-database";
const TIMEOUT_MS = 5000;

/** What the server at `url` says of itself. One whose database is down has only `grantKey`. */
export interface RemoteIdentity {
  url: string;
  /** The public key that verifies its grants, in base64url. */
  grantKey: string;
  databaseId: string | undefined;
}

type Installation = Pick<Gate, "keys" | "db">;

const keySetSchema = z.object({ keys: z.tuple([z.object({ x: z.string() })]) });
const databaseIdSchema = z.object({ database_id: z.string() });

/**
 * A restored copy has the same keys, and one database may have several addresses, so this names the running database
 * by the time at which its server started. The MAC keeps that time private.
 */
export async function readDatabaseId({ keys, db }: Installation): Promise<string> {
  const [row] = await db.$queryRaw<{ name: string }[]>`
    SELECT concat_ws(' ', pg_postmaster_start_time(), current_database(), current_schema()) AS name`;
  return keys.seal("database", row!.name).toString("hex");
}

async function fetchJson<Body>(url: string, schema: z.ZodType<Body>): Promise<Body | undefined> {
  try {
    return schema.parse(await (await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) })).json());
  } catch {
    return undefined;
  }
}

/** Undefined if no Countersign server answers at `url`, as when a proxy answers for one that has stopped. */
export async function fetchRemoteIdentity(url: string): Promise<RemoteIdentity | undefined> {
  const [keySet, database] = await Promise.all([
    fetchJson(url + KEY_SET_PATH, keySetSchema),
    fetchJson(url + DATABASE_ID_PATH, databaseIdSchema),
  ]);
  return keySet && { url, grantKey: keySet.keys[0].x, databaseId: database?.database_id };
}

export function createOtherInstallationProblem({ url }: RemoteIdentity, location: string): Problem {
  return new Problem(
    "invalid_setup",
    `Nothing was done: COUNTERSIGN_URL names the server at ${url}, which does not use ${location}. ` +
      "Use that server's console, or run this command on its machine with its COUNTERSIGN_DATA_DIR and DATABASE_URL. " +
      `To act on ${location}, unset COUNTERSIGN_URL.`,
  );
}

export async function isSameInstallation(local: Installation, remote: RemoteIdentity): Promise<boolean> {
  if (createPublicKey(local.keys.grantKey).export({ format: "jwk" }).x !== remote.grantKey) return false;
  return remote.databaseId === undefined || remote.databaseId === (await readDatabaseId(local));
}
