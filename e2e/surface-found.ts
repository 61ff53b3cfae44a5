// What the build and the server in front of it really serve.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FEED_PATH } from "../lib/contracts/feed";
import { AGENT_ROUTES } from "../lib/server/http/agent-routes";
import { LIVENESS_PATH } from "../lib/server/http/listener";
import { METRICS_PATH } from "../lib/server/http/metrics";
import { publicRoutes } from "../lib/server/http/public-routes";
import { ROOT } from "../tests/support/storage";

const manifest = (path) => JSON.parse(readFileSync(join(ROOT, ".next", path), "utf8"));

const addresses = manifest("app-path-routes-manifest.json");
const served = Object.entries(addresses).filter(([, path]) => !["/_not-found", "/_global-error"].includes(path));
const pathsOf = (kind) => served.filter(([file]) => file.endsWith(kind)).map(([, path]) => path);

export const pages = pathsOf("/page");

/** Their methods are asked of the running server. */
export const consoleRoutes = pathsOf("/route");

export const frontRoutes = [
  ...AGENT_ROUTES.map(({ method, path }) => `${method} ${path}`),
  ...[FEED_PATH, LIVENESS_PATH, METRICS_PATH].map((path) => `GET ${path}`),
  // The other public paths are the files under schemas/.
  ...[...publicRoutes(undefined).keys()].filter((path) => !isSchema(path)).map((path) => `GET ${path}`),
];

function isSchema(path) {
  return existsSync(join(ROOT, "schemas", path));
}

export const actions = Object.entries(manifest("server/server-reference-manifest.json").node).map(
  ([id, { exportedName, workers }]) => ({
    id,
    name: exportedName,
    page: addresses[Object.keys(workers)[0].slice("app".length)],
  }),
);
