import { request } from "node:http";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { z } from "zod";
import { errorFacts } from "@/lib/server/error-facts";
import { logger } from "@/lib/server/logger";
import { startInstance } from "../support/instance";

const SECRET = "hunter2";
let instance;

beforeAll(async () => void (instance = await startInstance()));
afterAll(() => instance.stop());

const thrownBy = (work) =>
  Promise.resolve()
    .then(work)
    .then(
      () => expect.unreachable(),
      (error) => error,
    );
const raising = (state, text) => `DO $$ BEGIN RAISE '${text}' USING ERRCODE = '${state}'; END $$`;

const MISTAKES = {
  "a parser": () => JSON.parse(`x ${SECRET}`),
  "a validator": () => z.strictObject({}).parse({ [SECRET]: 1 }),
  Node: () => Buffer.alloc(SECRET),
  "a cast": (db) => db.$queryRaw`SELECT ${SECRET}::text::uuid`,
  "a constraint": (db) => db.$executeRaw`INSERT INTO consumptions (approval_id) VALUES (${SECRET})`,
  Prisma: (db) => db.agent.create({ data: { name: SECRET, unknown: `\n    at ${SECRET}` } }),
};

test.each(Object.entries(MISTAKES))("what %s quotes stays out of the server's log", async (_, mistake) => {
  const error = await thrownBy(() => mistake(instance.gate.db));
  const written = JSON.stringify(logger[Symbol.for("pino.serializers")].err(new Error("Failed", { cause: error })));
  expect(written).not.toContain(SECRET);
  expect(written).toContain(error.name);
});

test("the log still says why the database cannot be used", async () => {
  const { db, database } = instance.gate;
  const full = raising("53100", "no space left");
  for (const work of [() => db.$executeRawUnsafe(full), () => database.pool.query(full)]) {
    expect(errorFacts(await thrownBy(work))).toMatchObject({ code: "53100", message: "no space left" });
  }
});

test.each(Object.entries(MISTAKES))(
  "an error from %s fails no other request that waits for the log",
  async (_, mistake) => {
    const { log } = instance.gate;
    const quiet = vi.spyOn(logger, "error").mockImplementation(() => {});
    const results = await Promise.allSettled([
      log.transact(async ({ db }) => mistake(db)),
      log.transact(async () => "done"),
    ]);
    quiet.mockRestore();
    expect(results).toMatchObject([{ reason: { code: "internal_error" } }, { value: "done" }]);
  },
);

test("large requests that wait are bounded, leave room for others, and give their room back", async () => {
  const [greedy, other] = [await instance.addAgent(), await instance.addAgent()];
  const large = { capability: "fw.list", args: { text: "x".repeat(4_000_000) } };
  const body = JSON.stringify(large);
  const statuses = [];
  const uploads = Array.from({ length: 13 }, () => {
    const headers = { authorization: `Bearer ${greedy.apiKey}`, "content-length": body.length };
    const upload = request(`${instance.url}/api/v1/decisions`, { method: "POST", headers }, (response) =>
      statuses.push([response.statusCode, response.headers["retry-after"]]),
    );
    upload.on("error", () => {}).write(body.slice(0, -1));
    return upload;
  });
  await expect.poll(() => statuses[0], { timeout: 20_000 }).toEqual([503, "1"]);
  expect((await greedy.decide({ capability: "fw.list" })).status).toBe(200);
  expect((await other.decide(large)).status).toBe(200);

  for (const upload of uploads) upload.destroy();
  await expect.poll(async () => (await greedy.decide(large)).status, { timeout: 20_000 }).toBe(200);
});
