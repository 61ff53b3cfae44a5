import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, test, vi } from "vitest";
import { signCheckpoint } from "@/lib/evidence/checkpoint";
import { formatVerifierKey } from "@/lib/evidence/note";
import { keepCheckpointOrAlarm } from "@/lib/server/jobs/custody";
import { OPERATOR } from "@/lib/server/services/actor";
import { listAlarms } from "@/lib/server/services/alarms/open-alarms";
import { checkpointPath } from "@/lib/server/services/checkpoints/kept-checkpoint";
import { sendCheckpoint } from "@/lib/server/services/checkpoints/send-checkpoint";
import { rotateKeys } from "@/lib/server/services/keys/rotate-key";
import { agentClient } from "../support/agent";
import { BAN, check, withInstance } from "../support/custody";
import { startInstance } from "../support/instance";
import { cli } from "../support/process";

async function withReceiver(answer, work) {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push({ path: request.url, body: await text(request) });
    answer(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  await work(`http://127.0.0.1:${server.address().port}/kept`, received).finally(() => server.close());
}

test("the checkpoint goes to the file and to the receiver on a schedule", () =>
  withReceiver(
    (response) => response.end(),
    (url, received) =>
      withInstance(
        async ({ gate }) => {
          const { checkpoint } = (await gate.log.view()).head;
          const isDelivered = () =>
            expect([readFileSync(checkpointPath(gate), "utf8"), received.at(-1).body]).toEqual([
              checkpoint,
              checkpoint,
            ]);
          await vi.waitFor(isDelivered, { timeout: 20_000 });
        },
        { COUNTERSIGN_CHECKPOINT_URL: url, COUNTERSIGN_CHECKPOINT_EVERY: "1s" },
      ),
  ));

test("a redirect is not followed, and the checkpoint is sent again until it is taken", () => {
  const statuses = [307, 500, 204];
  return withReceiver(
    (response) => response.writeHead(statuses.shift(), { location: "/elsewhere" }).end(),
    (url, received) =>
      withInstance(
        async ({ gate }) => {
          const send = () => sendCheckpoint(gate, new AbortController().signal);
          await expect(send()).rejects.toThrow(/307/);
          await expect(send()).rejects.toThrow(/500/);
          await send();
          await send();
          expect(received.map(({ path }) => path)).toEqual(["/kept", "/kept", "/kept"]);
        },
        { COUNTERSIGN_CHECKPOINT_URL: url, COUNTERSIGN_CHECKPOINT_EVERY: "1d" },
      ),
  );
});

test("a rollback while stopped is refused until the operator accepts it", () =>
  withInstance(async (first) => {
    const { storage, gate } = first;
    const run = (...args) => cli(args, { env: storage.env });
    const agent = await first.addAgent();
    const { approval } = (await agent.decide(BAN)).body;
    const { size } = (await gate.log.view()).head;
    const retiredKey = formatVerifierKey(gate.keys.signer.key);
    await first.tamper("CREATE TABLE earlier AS TABLE log_head");
    await rotateKeys(gate, OPERATOR, { kinds: ["signing"] });
    await keepCheckpointOrAlarm(gate);
    const kept = readFileSync(checkpointPath(gate), "utf8");
    await first.tamper(`DO $$ BEGIN
      DELETE FROM log_batches WHERE first_index >= ${size}; DELETE FROM log_entries WHERE index >= ${size};
      DELETE FROM log_head; INSERT INTO log_head TABLE earlier; END $$`);
    await first.stop();

    await expect(startInstance({ storage })).rejects.toThrow(/rolled back.*accept-rollback/);
    expect(await run("agent", "add", "late")).toMatchObject({ code: 2, stderr: expect.stringMatching(/rolled back/) });
    expect(await run("check")).toMatchObject({ code: 1, stdout: expect.stringMatching(/checkpoint_mismatch/) });
    const { stdout, stderr } = await run("checkpoint", "accept-rollback");
    expect(stderr).toContain("The key file has changed.");
    expect(readFileSync(/now in (.+)/.exec(stdout)[1], "utf8")).toBe(kept);

    // Another instance's own file is still at odds, and is accepted by itself.
    const env = { ...storage.env, COUNTERSIGN_CHECKPOINT_FILE: `${checkpointPath(gate)}.other` };
    writeFileSync(env.COUNTERSIGN_CHECKPOINT_FILE, kept);
    expect(await cli(["checkpoint", "accept-rollback"], { env })).toMatchObject({ code: 0, stderr: "" });

    const second = await startInstance({ storage });
    try {
      expect(await second.entries()).toContainEqual(
        expect.objectContaining({
          type: "rollback_accepted",
          abandoned: { size: size + 1, root: kept.split("\n")[2] },
        }),
      );
      expect((await agentClient(second.url, agent.apiKey).approval(approval.id)).body.state).toBe("cancelled");
      expect(formatVerifierKey(second.gate.keys.signer.key)).not.toBe(retiredKey);
      expect(stdout).toContain(formatVerifierKey(second.gate.keys.signer.key));
      expect(await check(second.gate)).toMatchObject({ faults: [] });
      const { faults } = await check(second.gate, { since: kept });
      expect(faults).toMatchObject([{ code: "checkpoint_mismatch" }]);
      const mailed = kept.replaceAll("\n", "\r\n").trim();
      expect((await check(second.gate, { since: mailed })).faults).toEqual(faults);
      expect(await run("checkpoint", "accept-rollback")).toMatchObject({
        code: 0,
        stdout: expect.stringMatching(/already/),
      });
      expect((await run("unfreeze", "--all")).code).toBe(0);
      expect(await run("checkpoint", "accept-rollback")).toMatchObject({ code: 2 });
    } finally {
      await second.stop();
    }
  }));

test("a checkpoint that the log does not extend is never overwritten, and raises an alarm", () =>
  withInstance(async ({ gate }) => {
    const other = signCheckpoint({ size: 2, root: new Uint8Array(32) }, gate.keys.signer);
    await keepCheckpointOrAlarm(gate);
    writeFileSync(checkpointPath(gate), other);
    await expect(keepCheckpointOrAlarm(gate)).rejects.toThrow(/rewritten/);
    expect(readFileSync(checkpointPath(gate), "utf8")).toBe(other);
    expect(await listAlarms(gate)).toMatchObject([{ subject: "checkpoint_mismatch" }]);
  }));
