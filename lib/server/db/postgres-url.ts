// Gives the TLS parameters of DATABASE_URL the meaning that they have in libpq. `pg` has a compatibility flag for this,
// but it lacks `allow`, the fallback of `prefer`, `sslrootcert=system`, the PGSSL variables and the default files.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type ConnectionOptions, getCACertificates } from "node:tls";
import { Problem } from "@/lib/contracts/problem";

export interface PostgresTarget {
  /** The URL without the parameters that are interpreted here. */
  connectionString: string;
  /** The transports to try, in order. False is a connection without TLS. */
  transports: (ConnectionOptions | false)[];
  channelBinding: (typeof CHANNEL_BINDINGS)[number];
  /** Prisma's `schema` parameter. */
  schema: string;
}

export const DEFAULT_SCHEMA = "public";
/** `no-verify` is `pg`'s own name for TLS without verification. */
const SSL_MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full", "no-verify"] as const;
const CHANNEL_BINDINGS = ["disable", "prefer", "require"] as const;
/** `ssl=true` is the form of `pg` and JDBC, and both verify the certificate and the host name for it. */
const SSL_MODE_BY_FLAG = new Map([
  ["true", "verify-full"],
  ["1", "verify-full"],
  ["false", "disable"],
  ["0", "disable"],
]);
/** With one of these and no `sslmode`, `pg` verifies the server, where libpq would fall back to plain text. */
const TLS_FILE_PARAMETERS = ["sslrootcert", "sslcert", "sslkey"];
const INTERPRETED_PARAMETER = /^(ssl(mode|rootcert|cert|key|crl|password)?|uselibpqcompat|channel_binding|schema)=/;
const MAX_IDENTIFIER_BYTES = 63;

type Environment = Record<string, string | undefined>;

function createUrlProblem(message: string): Problem {
  return new Problem("invalid_setup", `DATABASE_URL: ${message}`);
}

function parseChoice<Choice extends string>(name: string, value: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((candidate) => candidate === value);
  if (!choice) throw createUrlProblem(`${name} is ${JSON.stringify(value)}; expected one of ${choices.join(", ")}.`);
  return choice;
}

/** A parameter of the URL, or else libpq's variable for it, such as PGSSLMODE for `sslmode`. */
function getParameter(parameters: URLSearchParams, environment: Environment, name: string): string | undefined {
  return parameters.getAll(name).at(-1) || environment[`PG${name.replace("_", "").toUpperCase()}`] || undefined;
}

function listTransports(parameters: URLSearchParams, environment: Environment): PostgresTarget["transports"] {
  function readTlsFile(name: string, defaultFileName: string): string | undefined {
    const defaultPath = environment.HOME && join(environment.HOME, ".postgresql", defaultFileName);
    const path = getParameter(parameters, environment, name) ?? (defaultPath && existsSync(defaultPath) && defaultPath);
    try {
      return path ? readFileSync(path, "utf8") : undefined;
    } catch (error) {
      throw createUrlProblem(`${name} is ${path}, which cannot be read (${(error as NodeJS.ErrnoException).code}).`);
    }
  }

  const usesSystemRoots = getParameter(parameters, environment, "sslrootcert") === "system";
  const flag = parameters.get("ssl");
  if (flag && !parameters.has("sslmode")) parameters.set("sslmode", SSL_MODE_BY_FLAG.get(flag) ?? flag);
  const impliesTls =
    TLS_FILE_PARAMETERS.some((name) => parameters.get(name)) || parameters.get("sslnegotiation") === "direct";
  const defaultMode = usesSystemRoots || impliesTls ? "verify-full" : "prefer";
  const mode = parseChoice("sslmode", getParameter(parameters, environment, "sslmode") ?? defaultMode, SSL_MODES);
  if (usesSystemRoots && mode !== "verify-full") {
    throw createUrlProblem(`sslmode is ${mode}; expected verify-full with sslrootcert=system.`);
  }
  if (mode === "disable") return [false];

  const ca = usesSystemRoots
    ? [...getCACertificates("system"), ...getCACertificates("default")]
    : readTlsFile("sslrootcert", "root.crt");
  const cert = readTlsFile("sslcert", "postgresql.crt");
  const tls: ConnectionOptions = {
    ca,
    crl: ca && readTlsFile("sslcrl", "root.crl"),
    cert,
    key: cert && readTlsFile("sslkey", "postgresql.key"),
    passphrase: parameters.get("sslpassword") ?? undefined,
    rejectUnauthorized: mode !== "no-verify" && (ca !== undefined || mode.startsWith("verify-")),
    // Anyone can get a certificate from a public authority, so with those the host name is always checked.
    ...(ca && mode !== "verify-full" && { checkServerIdentity: () => undefined }),
  };
  return mode === "allow" ? [false, tls] : mode === "prefer" ? [tls, false] : [tls];
}

/** It splits the text by hand, because `postgresql://user@/name?host=/socket` is not a WHATWG URL. */
export function parsePostgresUrl(url: string, environment: Environment): PostgresTarget {
  const [, base, query] = /^([^?]*)\??(.*)$/s.exec(url.trim())!;
  const parameters = new URLSearchParams(query);
  const schema = parameters.get("schema") || DEFAULT_SCHEMA;
  // Prisma puts the name between double quotes without escaping it.
  if (schema.includes('"') || Buffer.byteLength(schema) > MAX_IDENTIFIER_BYTES) {
    throw createUrlProblem(`schema must have at most ${MAX_IDENTIFIER_BYTES} bytes and no double quote.`);
  }
  const channelBinding = getParameter(parameters, environment, "channel_binding") ?? "prefer";
  const remaining = query!.split("&").filter((pair) => !INTERPRETED_PARAMETER.test(pair));
  return {
    connectionString: `${base}?${remaining.join("&")}`,
    transports: listTransports(parameters, environment),
    channelBinding: parseChoice("channel_binding", channelBinding, CHANNEL_BINDINGS),
    schema,
  };
}
