import { expect, it, vi } from "vitest";
import { useGate } from "../support/sdk";

const gate = useGate();
const allowed = async () => (await gate.agent.decide({ capability: "fw.list" })).body.record.decision_id;

it("logs the outcome of a decision just made without reading the log", async () => {
  const id = await allowed();
  const reads = vi.spyOn(gate.instance.gate.log, "view");
  expect((await gate.agent.outcome(id, { status: "succeeded" })).status).toBe(200);
  expect(reads).not.toHaveBeenCalled();
  reads.mockRestore();
});

it("logs one of many racing reports, and none from another agent", async () => {
  const other = await gate.instance.addAgent();
  const id = await allowed();
  expect((await other.outcome(id, { status: "failed" })).status).toBe(404);
  const statuses = ["succeeded", "failed", "succeeded", "failed"];
  const answers = await Promise.all(statuses.map((status) => gate.agent.outcome(id, { status })));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 409, 409]);
  expect(await gate.logged("outcome")).toHaveLength(1);
});
