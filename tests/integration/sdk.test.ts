import { describe, expect, it, vi } from "vitest";
import { ApiError, ArgumentsError, BlockedError, DeniedError, NotApprovedError } from "@/lib/sdk";
import { POLICY } from "../support/samples";
import { useGate } from "../support/sdk";

const gate = useGate();
const BAN = { ip: "203.0.113.9" };
const failureOf = (promise) => promise.then(expect.unreachable, (error) => error);

describe("guard", () => {
  it("runs an allowed tool and logs its outcome", async () => {
    const list = gate.client.guard("fw.list", ({ page }, permit) => [page, permit.decision]);
    expect(await list({ page: 2 })).toEqual([2, "allow"]);
    expect(await gate.logged("outcome")).toMatchObject([{ status: "succeeded" }]);
  });

  it("passes a tool's own error on, and logs the failure", async () => {
    const fault = new Error("no route");
    await expect(gate.client.guard("fw.list", () => Promise.reject(fault))({})).rejects.toBe(fault);
    expect(await gate.logged("outcome")).toMatchObject([{ status: "failed" }]);
  });

  it("surfaces a warning and its reason, even if nobody listens", async () => {
    const reason = "Reloading drops connections.";
    const reload = gate.client.guard("fw.reload", (_, { warning }) => warning);
    const onWarn = vi.fn();
    expect(await reload({}, { onWarn })).toBe(reason);
    expect(onWarn).toHaveBeenCalledExactlyOnceWith({ capability: "fw.reload", reason });

    const printed = vi.spyOn(process, "emitWarning").mockImplementationOnce(() => {});
    await reload({});
    expect(printed).toHaveBeenCalledWith(`fw.reload: ${reason}`, "Countersign");
  });

  it("throws the rule's reason for a block", async () => {
    const tool = vi.fn();
    const error = await failureOf(gate.client.guard("fw.wipe", tool)({}));
    expect(error).toBeInstanceOf(BlockedError);
    expect(error.message).toBe("Blocked by policy (destructive): Never wipe.");
    expect(tool).not.toHaveBeenCalled();
  });

  it("runs the reviewed copy when the caller changes the arguments while waiting", async () => {
    const args = { ...BAN, notes: ["one"] };
    const { pending, onPending } = gate.watch();
    const running = gate.client.guard("fw.ban", (copy) => copy)(args, { onPending });
    args.ip = "10.0.0.1";
    const approval = await pending;
    args.notes.push("two");
    await gate.approve(approval);
    expect(await running).toEqual({ ...BAN, notes: ["one"] });
    expect((await gate.approval(approval.id)).state).toBe("consumed");
    expect(await gate.logged("outcome")).toMatchObject([{ decision_id: approval.decision_id, status: "succeeded" }]);
  });

  it("sends what the call and the guard's defaults say about the request", async () => {
    const { pending, onPending } = gate.watch();
    const defaults = { context: { environment: "test" }, onBehalfOf: "user@example.com", onPending };
    const traceparent = `00-${"a".repeat(32)}-${"b".repeat(16)}-01`;
    const options = { rationale: "Abuse.", context: { purpose: "triage" }, onBehalfOf: undefined, traceparent };
    await gate.client.guard("fw.ban", vi.fn(), defaults).start(BAN, options);
    expect(JSON.parse((await pending).canonical_intention)).toMatchObject({
      rationale: "Abuse.",
      on_behalf_of: "user@example.com",
      context: { environment: "test", purpose: "triage" },
    });
    expect((await gate.logged("decision"))[0].record.correlation.trace_id).toBe("a".repeat(32));
  });

  it("gives the reviewer's reason for a rejection", async () => {
    const tool = vi.fn();
    const onPending = (approval) => gate.reject(approval, "That is our office.");
    const error = await failureOf(gate.client.guard("fw.ban", tool)(BAN, { onPending }));
    expect(error).toBeInstanceOf(NotApprovedError);
    expect(error).toMatchObject({ code: "approval_rejected", message: expect.stringContaining("That is our office.") });
    expect(tool).not.toHaveBeenCalled();
  });

  it("gives up when the approval expires", async () => {
    const error = await failureOf(gate.client.guard("fw.ban_briefly", expect.unreachable)(BAN));
    expect(error.code).toBe("approval_expired");
  });

  it("withdraws the approval when the caller aborts", async () => {
    const stop = new AbortController();
    const { pending, onPending } = gate.watch();
    const running = gate.client.guard("fw.ban", expect.unreachable)(BAN, { signal: stop.signal, onPending });
    const { id } = await pending;
    stop.abort("closing time");
    expect(await failureOf(running)).toBe("closing time");
    expect((await gate.approval(id)).state).toBe("cancelled");
  });

  it("withdraws an approval that was still being opened when the caller aborted", async () => {
    const stop = new AbortController();
    const running = gate.client.guard("fw.ban", expect.unreachable)(BAN, { signal: stop.signal });
    stop.abort("at once");
    expect(await failureOf(running)).toBe("at once");
    expect(await gate.logged("approval_cancelled")).toHaveLength(1);
  });

  it("asks nothing when already aborted, or for arguments that JSON would change", async () => {
    const list = gate.client.guard("fw.list", expect.unreachable);
    expect(await failureOf(list({}, { signal: AbortSignal.abort("no") }))).toBe("no");
    expect(await failureOf(list({ since: new Date() }))).toBeInstanceOf(ArgumentsError);
    expect(await gate.logged("decision")).toEqual([]);
  });

  it("names the gate's refusal of a wrong key or an oversized request", async () => {
    const wrongKey = await failureOf(gate.connect({ apiKey: "cs_wrong" }).authorize("fw.list", {}));
    expect(wrongKey).toBeInstanceOf(ApiError);
    expect(wrongKey).toMatchObject({ status: 401, code: "unauthorized" });
    expect((await failureOf(gate.client.authorize("fw.list", { text: "x".repeat(5e6) }))).code).toBe("too_large");
  });
});

describe("a handle", () => {
  async function approvedHandle(guarded) {
    const { handle } = await guarded.start(BAN);
    await gate.approve(await gate.approval(handle.approvalId));
    return handle;
  }

  it("is not needed for an allowed action", async () => {
    expect(await gate.client.guard("fw.list", () => 7).start({})).toEqual({ status: "done", result: 7 });
  });

  it("survives JSON, stays pending until approved, and runs once among many resumers", async () => {
    const tool = vi.fn(({ ip }) => ip);
    const stored = JSON.stringify((await gate.client.guard("fw.ban", tool).start(BAN)).handle);
    expect(stored).not.toContain(gate.agent.apiKey);
    const resume = () => gate.client.guard("fw.ban", tool).resume(JSON.parse(stored), { waitMs: 50 });
    expect(await resume()).toEqual({ status: "pending", handle: JSON.parse(stored) });

    await gate.approve(await gate.approval(JSON.parse(stored).approvalId));
    const ends = await Promise.all(
      Array.from({ length: 8 }, () =>
        resume().then(
          ({ result }) => result,
          ({ code }) => code,
        ),
      ),
    );
    expect(ends.sort()).toEqual([BAN.ip, ...Array(7).fill("already_consumed")]);
    expect(tool).toHaveBeenCalledOnce();
  });

  it("does not run edited arguments, or another tool", async () => {
    const ban = gate.client.guard("fw.ban", () => "banned");
    const handle = await approvedHandle(ban);
    expect((await failureOf(ban.resume({ ...handle, args: { ip: "10.0.0.1" } }))).code).toBe("intention_mismatch");
    expect((await failureOf(gate.client.guard("fw.wipe", vi.fn()).resume(handle))).code).toBe("intention_mismatch");
    expect(await ban.resume(handle)).toEqual({ status: "done", result: "banned" });
  });

  it("does not run what the policy has blocked since", async ({ onTestFinished }) => {
    const ban = gate.client.guard("fw.ban", expect.unreachable);
    const handle = await approvedHandle(ban);
    onTestFinished(() => gate.instance.publish(POLICY));
    await gate.instance.publish("rules: [{ match: { capability: '*' }, effect: block }]");
    const error = await failureOf(ban.resume(handle));
    expect(error).toBeInstanceOf(DeniedError);
    expect(error.code).toBe("policy_changed");
  });

  it("can be cancelled", async () => {
    const { handle } = await gate.client.start("fw.ban", BAN);
    await gate.client.cancel(handle);
    expect((await failureOf(gate.client.resume(handle))).code).toBe("approval_cancelled");
  });
});

it("ignores a broken traceparent, and names an idempotency key that no header can carry", async () => {
  const list = gate.client.guard("fw.list", () => "listed");
  expect(await list({}, { traceparent: "two\nlines" })).toBe("listed");
  await expect(list({}, { idempotencyKey: "注文-17" })).rejects.toMatchObject({ code: "invalid_settings" });
});
