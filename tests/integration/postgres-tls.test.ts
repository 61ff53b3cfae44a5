// Each URL is also given to psql, so that the expected values are libpq's own.
import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, chownSync, copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { openPostgres } from "@/lib/server/db/postgres";
import { postgresOwner, startScratchPostgres } from "@/scripts/scratch-postgres";
import { isInstalled } from "../support/program";
import { onPostgres, POSTGRES_URL } from "../support/storage";

const USES_TLS =
  "SELECT CASE WHEN ssl THEN 'tls' ELSE 'plain' END AS transport FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
const HBA = `
local all all trust
hostssl all tls_only 127.0.0.1/32 scram-sha-256
hostnossl all plain_only 127.0.0.1/32 trust
hostssl all certified 127.0.0.1/32 cert
host all postgres 127.0.0.1/32 trust
`;

describe.runIf(POSTGRES_URL && isInstalled("openssl") && isInstalled("psql"))("PostgreSQL with TLS", () => {
  let postgres, directory, port, socketDirectory;

  function createCertificate(name, commonName, ...options) {
    const files = ["-keyout", `${name}.key`, "-out", `${name}.crt`, "-subj", `/CN=${commonName}`];
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"];
    execFileSync("openssl", ["req", "-x509", ...key, ...files, ...options], { cwd: directory, stdio: "pipe" });
  }

  beforeAll(async () => {
    directory = mkdtempSync(join(tmpdir(), "countersign-tls-"));
    createCertificate("ca", "Test CA");
    createCertificate("other", "Other CA");
    const signed = ["-CA", "ca.crt", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"];
    createCertificate("server", "localhost", ...signed, "-addext", "subjectAltName=DNS:localhost");
    createCertificate("client", "certified", ...signed);
    mkdirSync(join(directory, "home/.postgresql"), { recursive: true });
    copyFileSync(join(directory, "other.crt"), join(directory, "home/.postgresql/root.crt"));

    postgres = await startScratchPostgres();
    port = new URL(postgres.url).port;
    const [{ data_directory: dataDirectory }] = await onPostgres(postgres.url, "SHOW data_directory");
    socketDirectory = join(dataDirectory, "..");
    for (const name of ["server.key", "server.crt", "ca.crt"]) {
      const path = join(dataDirectory, name);
      copyFileSync(join(directory, name), path);
      chmodSync(path, 0o600);
      if (postgresOwner()) chownSync(path, postgresOwner().uid, postgresOwner().gid);
    }
    await onPostgres(
      postgres.url,
      "CREATE USER tls_only PASSWORD 'secret'; CREATE USER plain_only; CREATE USER certified",
    );
    writeFileSync(join(dataDirectory, "pg_hba.conf"), HBA);
    writeFileSync(join(dataDirectory, "postgresql.auto.conf"), "ssl = on\nssl_ca_file = 'ca.crt'\n");
    postgres.shutDown();
    postgres.start();
  });
  afterAll(() => {
    vi.unstubAllEnvs();
    postgres?.remove();
    rmSync(directory, { recursive: true });
  });

  const expand = (text) => text.replaceAll("$DIR", directory).replace("$SOCKET", socketDirectory);
  const createUrl = (authority, query) => `postgresql://${authority}:${port}/postgres?${expand(query)}`;

  async function getTransport(url, variables = {}) {
    vi.unstubAllEnvs();
    for (const [name, value] of Object.entries({ HOME: "$DIR", ...variables })) vi.stubEnv(name, expand(value));
    const database = await openPostgres(url);
    return (await database.pool.query(USES_TLS).finally(database.close)).rows[0].transport;
  }

  test.each([
    ["postgres@localhost", "", "tls"],
    ["postgres@localhost", "sslmode=disable", "plain"],
    ["postgres@localhost", "sslmode=allow", "plain"],
    ["tls_only:secret@localhost", "sslmode=allow", "tls"],
    ["tls_only:secret@localhost", "sslmode=disable", /pg_hba/],
    ["plain_only@localhost", "sslmode=prefer", "plain"],
    ["plain_only@localhost", "sslmode=require", /pg_hba/],
    ["postgres@127.0.0.1", "sslmode=require", "tls"],
    ["postgres@127.0.0.1", "sslmode=require&sslrootcert=$DIR/ca.crt", "tls"],
    ["postgres@localhost", "sslmode=require&sslrootcert=$DIR/other.crt", /certificate/],
    ["postgres@localhost", "sslmode=require", /certificate/, { HOME: "$DIR/home" }],
    ["postgres@127.0.0.1", "sslmode=verify-ca&sslrootcert=$DIR/ca.crt", "tls"],
    ["postgres@localhost", "sslmode=verify-ca", /certificate/],
    ["postgres@localhost", "sslmode=verify-full&sslrootcert=$DIR/ca.crt", "tls"],
    ["postgres@127.0.0.1", "sslmode=verify-full&sslrootcert=$DIR/ca.crt", /does not match/],
    ["postgres@localhost", "sslmode=verify-full&sslrootcert=$DIR/absent", /sslrootcert is .*ENOENT/],
    ["postgres@localhost", "", "tls", { PGSSLMODE: "verify-full", PGSSLROOTCERT: "$DIR/ca.crt" }],
    ["postgres@localhost", "sslmode=disable", "plain", { PGSSLMODE: "require" }],
    ["postgres@localhost", "sslmode=required", /sslmode is "required"; expected one of/],
    ["certified@localhost", "sslmode=require&sslcert=$DIR/client.crt&sslkey=$DIR/client.key", "tls"],
    ["certified@localhost", "sslmode=require", /client certificate/],
    ["tls_only:secret@localhost", "sslmode=require&channel_binding=require", "tls"],
    ["postgres@localhost", "sslmode=require&channel_binding=require", /channel_binding is require/],
    ["postgres@localhost", "host=$SOCKET&sslmode=require", "plain"],
  ])("%s with %j gives %s", async (authority, query, expected, variables) => {
    const url = createUrl(authority, query);
    const transport = getTransport(url, variables);
    const isRefused = expected instanceof RegExp;
    await (isRefused ? expect(transport).rejects.toThrow(expected) : expect(transport).resolves.toBe(expected));
    expect(spawnSync("psql", ["-XAtwc", USES_TLS, url], { encoding: "utf8" }).stdout.trim()).toBe(
      isRefused ? "" : expected,
    );
  });

  // libpq would connect in each of the refused cases, and version 0.1.0 did not.
  test("a URL that asks for TLS without an sslmode verifies the certificate and the host name", async () => {
    const connect = (host, query) => getTransport(createUrl(`postgres@${host}`, query));
    await expect(connect("localhost", "ssl=true")).rejects.toThrow(/certificate/);
    await expect(connect("localhost", "ssl=1")).rejects.toThrow(/certificate/);
    await expect(connect("localhost", "sslrootcert=$DIR/other.crt")).rejects.toThrow(/certificate/);
    await expect(connect("127.0.0.1", "sslrootcert=$DIR/ca.crt")).rejects.toThrow(/does not match/);
    expect(await connect("localhost", "ssl=true&sslrootcert=$DIR/ca.crt")).toBe("tls");
    expect(await connect("localhost", "ssl=true&sslmode=require")).toBe("tls");
  });

  // libpq has this from version 16.
  test("sslrootcert=system verifies against the public authorities, and takes no weaker mode", async () => {
    await expect(getTransport(createUrl("postgres@localhost", "sslrootcert=system"))).rejects.toThrow(/certificate/);
    const weaker = createUrl("postgres@localhost", "sslrootcert=system&sslmode=require");
    await expect(getTransport(weaker)).rejects.toThrow(/expected verify-full/);
  });

  test("a server without TLS is used under `prefer`, and refused under `require`", async () => {
    expect(await getTransport(`${POSTGRES_URL}?sslmode=prefer`)).toBe("plain");
    await expect(getTransport(`${POSTGRES_URL}?sslmode=require`)).rejects.toThrow(/does not support SSL/);
  });
});
