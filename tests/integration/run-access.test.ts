import { expect, test } from "vitest";
import { runOfApproval } from "@/lib/server/services/runs/run-of-approval";
import { BAN, DONE, LOOP_POLICY, useLoop } from "../support/loop";

const loop = useLoop();

test("a reviewer reads only the steps of a run that they may decide", async () => {
  const { instance, reviewer: outsider } = loop;
  await instance.publish(LOOP_POLICY.replace("reason: A person", "approval: { groups: [network] }, reason: A person"));
  const decider = await instance.addUser("decider@example.com", ["reviewer"], ["network"]);
  loop.model.script = [{ call: "fw.list", args: { zone: "allowed-zone" } }, BAN, DONE];
  const run = await loop.agent.execute();
  const readOrigin = (person) => runOfApproval(instance.gate, person, { id: run.approval_id });
  expect([await readOrigin(outsider), (await readOrigin(decider)).args]).toEqual([null, BAN.args]);

  await loop.approve(run, decider);
  await loop.agent.resume(run);
  const readTexts = async (person) => {
    const { steps, summary } = await loop.read(run.run_id, person);
    return [...steps.map(({ args }) => args.model), summary.model];
  };
  expect(await readTexts(loop.auditor)).toEqual([{ zone: "allowed-zone" }, BAN.args, DONE.say]);
  expect(await readTexts(decider)).toEqual([null, BAN.args, null]);
  expect(await readTexts(outsider)).toEqual([null, null, null]);
});
