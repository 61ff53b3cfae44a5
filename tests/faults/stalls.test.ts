// These wait for the product's real time-outs, so they run side by side.
import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { describe, test } from "vitest";
import { expectSurvived } from "./support/checker";
import { startRelay } from "./support/relay";
import { IS_LONG } from "./support/settings";
import { DATABASES, install } from "./support/site";
import { startWorkload, until } from "./support/workload";

const GENTLY = { pauseMs: 500 };

/** A raw connection to the test's own server, which sends `start` and then, if given, `drip` every second. */
async function slowClient({ onTestFinished }, { url }, start, drip) {
  const socket = connect({ host: "127.0.0.1", port: Number(new URL(url).port) }).on("error", () => {});
  await once(socket, "connect");
  socket.write(start);
  const dripping = drip && setInterval(() => socket.write(drip), 1000);
  onTestFinished(() => void socket.destroy());
  return socket.on("close", () => clearInterval(dripping));
}

describe.concurrent("stalls", () => {
  test.for(IS_LONG ? ["before", "after"] : ["before"])(
    "every connection goes silent %s the commit of a consumption",
    async (when, context) => {
      const site = await install(context);
      const relay = await startRelay(context, site);
      await site.serve(relay);
      const workload = startWorkload(context, site, GENTLY);
      await workload.served();
      await relay.silenceAtCommit('"approval_consumed"', when);
      await until(() => relay.listeners().length === 1, 25_000);
      await expectSurvived(site, workload);
    },
  );

  test.runIf(IS_LONG)("another session holds the log's lock for over a minute", async (context) => {
    const site = await install(context);
    const server = await site.serve();
    const holder = new pg.Client(site.storage.env.DATABASE_URL);
    await holder.connect();
    await holder.query("BEGIN; SELECT FROM log_head FOR UPDATE");
    // Its transaction outlasts the time-out of the query and then that of the rollback, and must not be used again.
    const stuck = server.ask((agent) => agent.decide({ capability: "fw.ban", args: { ip: "x" } }));
    await sleep(65_000);
    await holder.end();
    context.expect((await stuck).status).toBe(503);
    await sleep(1000);
    const request = "after-the-lock";
    const body = { capability: "fw.list", correlation: { correlation_id: request } };
    const answer = await server.ask((agent) => agent.decide(body));
    await server.kill();
    await server.start();
    const workload = startWorkload(context, site, GENTLY);
    workload.heard.push({ kind: "decision", request, ...answer });
    await expectSurvived(site, workload);
  });

  test.for(IS_LONG ? DATABASES : DATABASES.slice(1))(
    "slow clients hold up nobody and are dropped, on $name",
    async ({ postgresUrl }, context) => {
      const site = await install(context, { postgresUrl });
      const server = await site.serve({ nodeArgs: ["--max-old-space-size=256"] });
      const large = { capability: "fw.ban", args: { ip: '"'.repeat(2_000_000) } };
      const { approval } = (await server.ask((agent) => agent.decide(large))).body;
      const head = (line) => `${line} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer ${server.apiKey}\r\n`;
      const post = head("POST /api/v1/decisions");
      const many = (count, ...sent) =>
        Promise.all(Array.from({ length: count }, () => slowClient(context, server, ...sent)));
      const reading = (sockets) => sockets.map((socket) => socket.resume());
      const isClosed = ({ closed }) => closed;
      const slowHeaders = reading([...(await many(50, "")), ...(await many(50, `${post}x-slow: `, "x"))]);
      const slowBodies = reading(await many(50, `${post}content-length: 10000\r\n\r\n`, " "));
      // Each asks for far more than the heap holds. Only a write shows a client that does not read that it was dropped.
      const neverReading = await many(12, `${head(`GET /api/v1/approvals/${approval.id}`)}\r\n`.repeat(200), "\r\n");
      const workload = startWorkload(context, site, GENTLY);
      await workload.served();
      context.expect(slowBodies.some(isClosed)).toBe(false);

      await until(() => slowHeaders.every(isClosed) && neverReading.some(isClosed), 40_000);
      if (IS_LONG) await until(() => [...slowBodies, ...neverReading].every(isClosed), 90_000);
      await expectSurvived(site, workload);
      context.expect(workload.heard.filter(({ status }) => status !== 200 && status !== 409)).toEqual([]);
    },
  );
});
