import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { answering, BAN, DONE, LIST, useLoop } from "../support/loop";

const loop = useLoop();
const words = (length) => answering("word ".repeat(length / 5));

it("ends a run that outgrows its limit, and says which calls ran", async () => {
  loop.model.script = () => LIST;
  loop.tool.answer = words(1_000_000);
  const run = await loop.agent.execute();
  expect(run).toMatchObject({ status: "failed", code: "tool_error", reason: expect.stringContaining("6 MiB") });
  expect(run.results.map(({ status, result }) => [status, result?.length])).toEqual([
    ...Array(3).fill(["succeeded", 1_000_000]),
    ["succeeded", undefined],
  ]);
  await loop.expectEnded(run.run_id, "failed", "tool_error");
});

it("lets two large runs of an agent go on at once, while more wait, and another agent's do not", async () => {
  loop.tool.answer = words(300_000);
  const suspended = await loop.suspend();
  await loop.approve(suspended);
  const thinking = [];
  let isHeld = true;
  loop.model.script = ({ request, results }) => {
    if (results.length === 0) return LIST;
    return request === "held" && isHeld ? new Promise((resolve) => thinking.push(resolve)) : DONE;
  };
  const runs = Array.from({ length: 3 }, () => loop.agent.execute("held"));
  await vi.waitFor(() => expect(thinking).toHaveLength(2), 10_000);
  runs.push(loop.agent.resume(suspended));
  expect((await (await loop.addAgent()).execute("other")).status).toBe("completed");
  await sleep(200);
  expect([thinking.length, loop.ran().includes(BAN.call)]).toEqual([2, false]);

  isHeld = false;
  thinking.forEach((resolve) => resolve(DONE));
  expect((await Promise.all(runs)).map(({ status }) => status)).toEqual(Array(4).fill("completed"));
});
