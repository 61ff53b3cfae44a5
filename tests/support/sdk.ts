import { afterAll, afterEach, beforeAll, beforeEach, vi } from "vitest";
import { Countersign } from "@/lib/sdk";
import { startInstance } from "./instance";

/** One server for the file, and for each test a new agent with an SDK client. */
export function useGate(setup = {}) {
  const gate = {
    connect: (options = {}) => new Countersign({ url: gate.instance.url, apiKey: gate.agent.apiKey, ...options }),
    /** `pending` resolves to the approval once `onPending` has been called. */
    watch() {
      let onPending;
      const pending = new Promise((resolve) => (onPending = resolve));
      return { pending, onPending };
    },
    approve: (approval) => gate.instance.approve(gate.reviewer, approval),
    reject: (approval, reason) => gate.instance.reject(gate.reviewer, approval, reason),
    approval: async (id) => (await gate.agent.approval(id)).body,
    /** This test's agent's entries of one type. */
    async logged(type) {
      await gate.client.flush();
      const entries = await gate.instance.entries();
      return entries.filter((entry) => entry.type === type && entry.actor === `agent:${gate.agent.name}`);
    },
  };
  beforeAll(async () => {
    gate.instance = await startInstance(setup);
    gate.reviewer = await gate.instance.addUser("reviewer@example.com");
  });
  beforeEach(async () => {
    gate.agent = await gate.instance.addAgent();
    gate.client = gate.connect();
  });
  afterEach(() => gate.client.flush());
  afterAll(() => gate.instance.stop());
  return gate;
}

/** The approval that the test's agent is waiting for, when the request comes from another process. */
export function pendingApproval(gate) {
  return vi.waitFor(
    async () => {
      const where = { agent: gate.agent.name, state: "pending" };
      return gate.approval((await gate.instance.gate.db.approval.findFirstOrThrow({ where })).id);
    },
    { timeout: 30_000, interval: 100 },
  );
}
