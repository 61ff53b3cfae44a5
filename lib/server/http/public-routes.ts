import { readdirSync, readFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { OPENAPI_PATH, openApiDocument } from "@/lib/contracts/openapi/document";
import { coalesce } from "../coalesce";
import { asProblem } from "../failure";
import type { Gate } from "../gate";
import { DATABASE_ID_PATH, KEY_SET_PATH, readDatabaseId } from "../installation-identity";
import { packagePath } from "../package-root";
import { grantKeySet } from "../services/decisions/grant";
import { READINESS_PATH } from "./listener";
import { send, sendJson, sendProblem } from "./respond";

type PublicRoute = (response: ServerResponse) => void;

const PUBLISHED = { "cache-control": "public, max-age=3600", "access-control-allow-origin": "*" };

/** What anyone may fetch, by path: health, the database's id, the keys that sign grants, the API's description, and every file under schemas/. */
export function publicRoutes(gate: Gate): Map<string, PublicRoute> {
  const schemas = readdirSync(packagePath("schemas"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".json"))
    .map((name): [string, PublicRoute] => {
      const body = readFileSync(packagePath("schemas", name));
      return [`/${name}`, (response) => send(response, 200, "application/json", body, PUBLISHED)];
    });
  const health: PublicRoute = (response) =>
    void gate.log.configuration().then(
      () => sendJson(response, { status: "ok" }),
      (error: unknown) => sendProblem(response, asProblem(error)),
    );
  const readId = coalesce(() => readDatabaseId(gate));
  const identifyDatabase: PublicRoute = (response) =>
    void readId().then(
      (id) => sendJson(response, { database_id: id }),
      (error: unknown) => sendProblem(response, asProblem(error)),
    );
  let description: string | undefined;
  const describe: PublicRoute = (response) =>
    send(
      response,
      200,
      "application/json",
      (description ??= JSON.stringify(openApiDocument(gate.publicUrl))),
      PUBLISHED,
    );
  return new Map([
    ...schemas,
    ["/healthz", health],
    // The listener answers this one itself once the server is stopping.
    [READINESS_PATH, health],
    [OPENAPI_PATH, describe],
    [DATABASE_ID_PATH, identifyDatabase],
    [KEY_SET_PATH, (response) => sendJson(response, grantKeySet(gate))],
  ]);
}
