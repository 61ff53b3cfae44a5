import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { call, calling, DONE } from "@/lib/loop/testing/rig";
import { gatedLoop } from "@/lib/sdk/loop";
import { examplesOf } from "../support/manual";
import { startScript } from "../support/program";
import { pendingApproval, useGate } from "../support/sdk";
import { standIn } from "../support/stand-in";
import { ROOT } from "../support/storage";

const gate = useGate();
const REQUEST = "Ban 203.0.113.9.";
const BAN = calling(call("fw.ban", { ip: "IP_ADDRESS_1" }));
const stored = ({ state }) => JSON.parse(JSON.stringify(state));
const approve = async ({ approval }) => gate.approve(await gate.approval(approval.id));

/** Answers by the conversation's length, so that a second loop can take over from the first. */
function loopOf(answers, options = {}) {
  const run = vi.fn(() => ({ peer: "10.0.0.7" }));
  const propose = vi.fn(({ messages }) => answers[messages.filter(({ role }) => role === "model").length]);
  const tools = Object.fromEntries(["list", "reload", "ban", "wipe"].map((name) => [`fw.${name}`, { run }]));
  return { ...gatedLoop({ propose, tools, client: gate.client, ...options }), propose, tool: run };
}

it("runs allowed and warned steps, stops at a block, and logs each", async () => {
  const client = (gate.client = gate.connect({ onWarn() {} }));
  const loop = loopOf([calling(call("fw.list"), call("fw.reload")), calling(call("fw.wipe"))], { client });
  const { steps, ...ending } = await loop.run(REQUEST);
  expect(ending).toMatchObject({ status: "denied", code: "blocked", reason: "Never wipe." });
  expect(steps).toMatchObject([
    { decision: "allow", reason: "Reading is harmless.", result: { seen: { peer: "IP_ADDRESS_2" } } },
    { decision: "warn", status: "succeeded", reason: "Reloading drops connections." },
    { decision: "block", status: "denied" },
  ]);
  const decisions = await gate.logged("decision");
  expect(decisions.map(({ record }) => record.decision_id)).toEqual(steps.map(({ decisionId }) => decisionId));
  expect(await gate.logged("outcome")).toMatchObject([{ status: "succeeded" }, { status: "succeeded" }]);
  expect(JSON.stringify([loop.propose.mock.calls, await gate.instance.entries()])).not.toMatch(/203\.0\.113|10\.0\.0/);
});

it("suspends, and runs once when other loops resume the stored state", async () => {
  const waiting = await loopOf([BAN]).run(REQUEST);
  const approval = await gate.approval(waiting.approval.id);
  expect(waiting.approval.intentionHash).toBe(approval.intention_hash);
  expect(JSON.parse(approval.canonical_intention).args).toEqual({ ip: "203.0.113.9" });

  const later = loopOf([BAN, DONE]);
  expect(await later.resume(stored(waiting))).toMatchObject({ status: "suspended" });
  await gate.approve(approval);
  const results = await Promise.all([1, 2, 3].map(() => later.resume(stored(waiting))));
  const endings = results.map(({ status, code }) => code ?? status);
  expect(endings.sort()).toEqual(["already_resumed", "already_resumed", "completed"]);
  expect(later.tool.mock.calls).toMatchObject([[{ ip: "203.0.113.9" }, { grant: expect.any(String) }, undefined]]);
});

it("keeps the requester and the context for the steps after a resume", async () => {
  const loop = loopOf([BAN, BAN]);
  const first = await loop.run(REQUEST, { onBehalfOf: "ana@example.com", context: { environment: "prod" } });
  await approve(first);
  const second = await loop.resume(stored(first));
  expect(second.approval.id).not.toBe(first.approval.id);
  expect(JSON.parse((await gate.approval(second.approval.id)).canonical_intention)).toMatchObject({
    on_behalf_of: "ana@example.com",
    context: { environment: "prod" },
  });
});

it("is denied with the reviewer's reason", async () => {
  const loop = loopOf([BAN]);
  const waiting = await loop.run(REQUEST);
  await gate.reject(await gate.approval(waiting.approval.id), "That is our office.");
  const reason = expect.stringContaining("That is our office.");
  expect(await loop.resume(stored(waiting))).toMatchObject({ status: "denied", code: "not_approved", reason });
  expect(loop.tool).not.toHaveBeenCalled();
});

it("runs nothing from a state whose arguments were edited", async () => {
  const loop = loopOf([BAN]);
  const waiting = await loop.run(REQUEST);
  await approve(waiting);
  const edited = JSON.parse(JSON.stringify(waiting.state).replaceAll("203.0.113.9", "10.0.0.1"));
  expect(await loop.resume(edited)).toMatchObject({ status: "denied" });
  expect(loop.tool).not.toHaveBeenCalled();
});

it("does not use an approval up in a loop that lacks the tool", async () => {
  const waiting = await loopOf([BAN]).run(REQUEST);
  await approve(waiting);
  expect(await loopOf([], { tools: {} }).resume(stored(waiting))).toMatchObject({ code: "tool_error" });
  expect((await gate.approval(waiting.approval.id)).state).toBe("approved");
});

it("withdraws the approval of a run that cannot be stored, or whose wait is aborted", async () => {
  const loop = loopOf([BAN]);
  const lost = await loop.run(REQUEST, { save: () => Promise.reject(new Error("Disk full.")) });
  const waiting = await loop.run(REQUEST);
  const aborted = await loop.resume(waiting.state, { waitMs: Infinity, signal: AbortSignal.timeout(100) });
  expect([lost.code, aborted.code]).toEqual(["storage_error", "aborted"]);
  await gate.client.flush();
  for (const { steps } of [lost, aborted]) expect((await gate.approval(steps[0].approval.id)).state).toBe("cancelled");
});

it("fails closed on an answer that is no decision", async () => {
  const { url } = await standIn(gate.instance.url, ({ response }) => response.end("{}"));
  const loop = loopOf([calling(call("fw.list"))], { client: gate.connect({ url, retries: 0 }) });
  expect(await loop.run(REQUEST)).toMatchObject({ status: "failed", code: "gate_error", steps: [] });
  expect(loop.tool).not.toHaveBeenCalled();
});

it("hides what the caller's patterns match, and refuses a bad one at once", async () => {
  const { state } = await loopOf([DONE], { patterns: [{ name: "CASE", pattern: "C-\\d+" }] }).run("Close C-17.");
  expect(state.request.seen).toBe("Close CASE_1.");
  expect(() => loopOf([], { patterns: [{ name: "CASE", pattern: "(" }] })).toThrow("not an RE2 expression");
});

it("runs the manual's example from the built package", async () => {
  const example = join(ROOT, "examples/gated.loop.mjs");
  expect(readFileSync(example, "utf8")).toContain(examplesOf("docs/loop.md", "js"));
  const { ended } = startScript(example, [], {
    COUNTERSIGN_URL: gate.instance.url,
    COUNTERSIGN_API_KEY: gate.agent.apiKey,
  });
  await gate.approve(await pendingApproval(gate));
  expect(await ended).toMatchObject({ code: 0, stdout: "Banning 203.0.113.9\n203.0.113.9 is banned.\n" });
});
