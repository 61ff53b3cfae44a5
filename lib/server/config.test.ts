import { expect, test } from "vitest";
import { readSettings } from "./config";

function faultsOf(environment, host = undefined) {
  try {
    readSettings(environment, host);
  } catch (error) {
    return error.message;
  }
}

test("every fault is reported at once, by its variable and without its value", () => {
  const environment = {
    DATABASE_URL: "mysql://user:hunter2@db",
    COUNTERSIGN_METRICS_TOKEN: "hunter2",
    COUNTERSIGN_STOP_TIMEOUT: "0s",
    COUNTERSIGN_TRUSTED_PROXIES: "hunter2",
    COUNTERSIGN_OIDC_ISSUER: "hunter2",
    COUNTERSIGN_OIDC_CLIENT_SECERT: "hunter2",
    COUNTERSIGN_OIDC_COLOUR: "hunter2",
    COUNTERSIGN_LLM_URL: "http://localhost/hunter2",
    COUNTERSIGN_KEY_FILE: "hunter2",
  };
  const message = faultsOf(environment, "0.0.0.0");
  for (const name of [...Object.keys(environment), "COUNTERSIGN_URL"]) expect(message).toContain(`${name} `);
  expect(message).not.toContain("hunter2");
});

test.each([
  ["COUNTERSIGN_DATADIR", "COUNTERSIGN_DATA_DIR"],
  ["COUNTERSING_URL", "COUNTERSIGN_URL"],
  ["countersign_erase_after", "COUNTERSIGN_ERASE_AFTER"],
  ["COUNTERSIGN_DATABASE_URL", "DATABASE_URL"],
])("%s is refused as a slip", (typed, meant) => {
  expect(faultsOf({ [typed]: "x" })).toBe(`${typed} is not a setting. Did you mean "${meant}"?`);
});

test("other strange names are listed, but not a client's or those that Kubernetes makes", () => {
  const expected = {
    COUNTERSIGN_API_KEY: "cs_x",
    COUNTERSIGN_SERVICE_HOST: "10.0.0.1",
    COUNTERSIGN_DB_SERVICE_PORT_SQL: "5432",
    COUNTERSIGN_PORT: "tcp://10.0.0.1:3000",
    COUNTERSIGN_PORT_3000_TCP_ADDR: "10.0.0.1",
    DATABASE_URI: "x",
  };
  expect(readSettings(expected).unknownNames).toEqual([]);
  expect(readSettings({ COUNTERSIGN_PORT: "8080" }).unknownNames).toEqual(["COUNTERSIGN_PORT"]);
});
