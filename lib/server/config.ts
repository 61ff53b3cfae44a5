import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import ipaddr from "ipaddr.js";
import { z } from "zod";
import { duration, durationOrNever } from "@/lib/contracts/duration";
import { Problem } from "@/lib/contracts/problem";
import { strangeNames } from "./setting-names";
import { LOOP_VARIABLES, loopFaults, type LoopSettings, loopSettingsFrom } from "./loop-settings";
import { readSsoSettings, SSO_PREFIX, type SsoSettings } from "./sso-settings";

export interface Settings {
  dataDir: string;
  /** Whether neither `COUNTERSIGN_DATA_DIR` nor `DATABASE_URL` says where the installation is. */
  isDefaultLocation: boolean;
  /** Holds the second checkpoint. Undefined if no variable names it and the user has no home directory. */
  stateDir: string | undefined;
  keysFile: string;
  /** Without one, the embedded database in `dataDir` is used. */
  databaseUrl: string | undefined;
  /** The address at which people and agents reach the server, without a final slash. */
  publicUrl: string | undefined;
  /** The address ranges whose `X-Forwarded-For` is believed. */
  trustedProxies: string[];
  sso: SsoSettings | undefined;
  loop: LoopSettings;
  /** Without one, the checkpoint is kept in `dataDir`. */
  checkpointFile: string | undefined;
  checkpointUrl: string | undefined;
  checkpointEveryMs: number;
  /** Undefined turns the scheduled whole-log check off. */
  checkEveryMs: number | undefined;
  /** The age at which intentions and other free text are erased. Undefined keeps them. */
  eraseAfterMs: number | undefined;
  /** Shown wherever a run is. No variable sets it: the demo says here that its model and tools are not real. */
  loopNotice?: string;
  /** Without one, there are no metrics. */
  metricsToken: string | undefined;
  /** How long a stopping server goes on serving while it says that it is not ready. */
  stopDelayMs: number;
  /** How long it then waits for the requests under way. */
  stopTimeoutMs: number;
  /** Variables that begin like settings but resemble none. */
  unknownNames: string[];
}

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
export const LOOPBACK_HOSTS = ["127.0.0.1", "localhost", "::1"];

export const environmentSchema = z.object({
  ...LOOP_VARIABLES,
  // Only `backup` and `restore` read it, so it stays out of `Settings`.
  COUNTERSIGN_BACKUP_PASSPHRASE: z.string().optional(),
  COUNTERSIGN_CHECKPOINT_FILE: z.string().optional(),
  COUNTERSIGN_CHECKPOINT_URL: z
    .url({ protocol: /^https?$/, error: "must be an http:// or https:// address", abort: true })
    .refine((url) => !new URL(url).username && !new URL(url).password, "must not hold a user name or password")
    .optional(),
  COUNTERSIGN_CHECKPOINT_EVERY: duration
    .refine((ms) => ms > 0 && ms <= DAY_MS, "must be from 1s to 1d")
    .prefault("10s"),
  COUNTERSIGN_CHECK_EVERY: durationOrNever.prefault("1d"),
  COUNTERSIGN_ERASE_AFTER: durationOrNever.prefault("never"),
  COUNTERSIGN_METRICS_TOKEN: z
    .string()
    .trim()
    .regex(/^[!-~]{24,}$/, "must be at least 24 ASCII characters without spaces, as from `openssl rand -hex 32`")
    .optional(),
  COUNTERSIGN_STOP_DELAY: duration.refine((ms) => ms <= HOUR_MS, "must be from 0s to 1h").prefault("0s"),
  COUNTERSIGN_STOP_TIMEOUT: duration.refine((ms) => ms > 0 && ms <= HOUR_MS, "must be from 1s to 1h").prefault("5s"),
  COUNTERSIGN_DATA_DIR: z.string().optional(),
  COUNTERSIGN_STATE_DIR: z.string().optional(),
  COUNTERSIGN_KEYS_FILE: z.string().optional(),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must start with postgresql://")
    .optional(),
  COUNTERSIGN_TRUSTED_PROXIES: z
    .string()
    .default("127.0.0.0/8,::1/128")
    .transform((list) => list.split(",").map((range) => range.trim()))
    .refine(
      (ranges) => ranges.every((range) => ipaddr.isValidCIDR(range)),
      "must be ranges such as 10.0.0.0/8, separated by commas",
    ),
  COUNTERSIGN_URL: z
    .url({ protocol: /^https?$/, error: "must be an http:// or https:// address", abort: true })
    .refine((url) => new URL(url).href === `${new URL(url).origin}/`, "must be a bare address, with no path")
    .optional(),
});

/** Follows the XDG Base Directory Specification, which says to ignore a relative `XDG_STATE_HOME`. */
function getDefaultStateDirectory(stateHome: string | undefined): string | undefined {
  if (stateHome && isAbsolute(stateHome)) return join(stateHome, "countersign");
  try {
    return join(homedir(), ".local", "state", "countersign");
  } catch {
    // A container's user may have neither HOME nor an entry in /etc/passwd.
    return undefined;
  }
}

/** Throws one problem that names every fault. It quotes no value, as some are secrets. `host` is where a server will listen. */
export function readSettings(environment: Record<string, string | undefined>, host = "localhost"): Settings {
  const given = Object.fromEntries(Object.entries(environment).filter(([, value]) => value));
  const { data, error } = environmentSchema.safeParse(given);
  const { sso, faults: ssoFaults } = readSsoSettings(given);
  const ssoNames = Object.keys(given).filter((name) => name.startsWith(SSO_PREFIX));
  const names = strangeNames(given, [...Object.keys(environmentSchema.shape), ...ssoNames]);
  const faults = [
    ...(error?.issues ?? []).map(({ path, message }) => `${path.join(".")} ${message}.`),
    ...ssoFaults,
    ...loopFaults(given),
    ...names.faults,
  ];
  if (!given.COUNTERSIGN_URL && !LOOPBACK_HOSTS.includes(host)) {
    faults.push(`Set COUNTERSIGN_URL to the address at which people reach this server on ${host}.`);
  }
  // Next rewrites these hosts to localhost, after which the provider would not recognise the address to return to.
  if (ssoNames.length > 0 && /^https?:\/\/(127\.|\[::1\])/.test(given.COUNTERSIGN_URL ?? "")) {
    faults.push("With single sign-on, COUNTERSIGN_URL must say localhost, not a loopback address.");
  }
  if (!data || faults.length > 0) {
    const heading = faults.length > 1 ? [`The settings have ${faults.length} faults:`] : [];
    throw new Problem("invalid_setup", [...heading, ...faults].join("\n  "));
  }
  const dataDir = resolve(data.COUNTERSIGN_DATA_DIR ?? join(homedir(), ".countersign"));
  return {
    dataDir,
    isDefaultLocation: !data.COUNTERSIGN_DATA_DIR && !data.DATABASE_URL,
    stateDir: data.COUNTERSIGN_STATE_DIR
      ? resolve(data.COUNTERSIGN_STATE_DIR)
      : getDefaultStateDirectory(given.XDG_STATE_HOME),
    keysFile: resolve(data.COUNTERSIGN_KEYS_FILE ?? join(dataDir, "keys.json")),
    databaseUrl: data.DATABASE_URL,
    checkpointFile: data.COUNTERSIGN_CHECKPOINT_FILE && resolve(data.COUNTERSIGN_CHECKPOINT_FILE),
    checkpointUrl: data.COUNTERSIGN_CHECKPOINT_URL,
    checkpointEveryMs: data.COUNTERSIGN_CHECKPOINT_EVERY,
    checkEveryMs: data.COUNTERSIGN_CHECK_EVERY,
    eraseAfterMs: data.COUNTERSIGN_ERASE_AFTER,
    metricsToken: data.COUNTERSIGN_METRICS_TOKEN,
    stopDelayMs: data.COUNTERSIGN_STOP_DELAY,
    stopTimeoutMs: data.COUNTERSIGN_STOP_TIMEOUT,
    unknownNames: names.unknown,
    sso,
    loop: loopSettingsFrom(data),
    trustedProxies: data.COUNTERSIGN_TRUSTED_PROXIES,
    publicUrl: data.COUNTERSIGN_URL && new URL(data.COUNTERSIGN_URL).origin,
  };
}
