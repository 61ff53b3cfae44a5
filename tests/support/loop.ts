import { afterAll, beforeAll, beforeEach, expect } from "vitest";
import { startScriptedModel } from "@/examples/demo/scripted-model";
import { OPERATOR } from "@/lib/server/services/actor";
import { addExecutor } from "@/lib/server/services/loop-settings/executors";
import { readRun } from "@/lib/server/services/runs/read-run";
import { startInstance } from "./instance";
import { startReceiver } from "./receivers";
import { createStorage } from "./storage";

export const LOOP_CATALOG = `
agent: fw
capabilities:
  - { name: list, description: Lists what is banned. }
  - { name: reload }
  - { name: wipe }
  - { name: hurry }
  - { name: lookup, required_args: [ip] }
  - name: ban
    schema: { type: object, required: [ip], properties: { ip: { type: string, format: ipv4 } } }
`;

export const LOOP_POLICY = `
rules:
  - { id: gateway, match: { capability: fw.lookup, args: { ip: { op: eq, value: 10.0.0.1 } } }, effect: block, reason: Not the gateway. }
  - { id: bans, match: { capability: fw.ban }, effect: require_approval, reason: A person checks bans. }
  - { id: hurry, match: { capability: fw.hurry }, effect: require_approval, approval: { ttl: 1 } }
  - { id: reload, match: { capability: fw.reload }, effect: warn, reason: Connections drop. }
  - { id: wipe, match: { capability: fw.wipe }, effect: block }
  - { id: rest, match: { capability: "*" }, effect: allow }
`;

export const ADDRESS = "203.0.113.9";
export const LIST = { call: "fw.list" };
export const BAN = { call: "fw.ban", args: { ip: "IP_ADDRESS_1" }, rationale: "IP_ADDRESS_1 is scanning us." };
export const DONE = { say: "Done." };

export const answering = (value) => (response) => response.end(JSON.stringify(value));

/** An agent's client with the three routes of the loop. Each resolves to the answer's body. */
export function coordinator(agent) {
  const post = async (path, body = undefined) => (await agent.call("POST", `/coordinator/${path}`, body)).body;
  return {
    ...agent,
    execute: (request = `Ban ${ADDRESS}.`) => post("execute", { request }),
    resume: ({ approval_id }) => post(`resume/${approval_id}`),
    reject: ({ approval_id }) => post(`reject/${approval_id}`),
  };
}

/** One instance for a file's tests, with a scripted model and an HTTP executor for `fw`, both reset for each test. */
export function useLoop(settings = {}) {
  const loop = {
    ...{ model: undefined, tool: undefined, storage: undefined, instance: undefined },
    ...{ agent: undefined, reviewer: undefined, auditor: undefined },
    approve: ({ approval_id, intention_hash }, person = loop.reviewer) =>
      loop.instance.approve(person, { id: approval_id, intention_hash }),
    read: (id, person = loop.auditor) => readRun(loop.instance.gate, person, { id }),
    row: (id) => loop.instance.gate.db.run.findUnique({ where: { id } }),
    addAgent: async () => coordinator(await loop.instance.addAgent()),
    addExecutor: (url = loop.tool.url, namespace = "fw", kind: "http" | "mcp" = "http") =>
      addExecutor(loop.instance.gate, OPERATOR, { namespace, kind, url }),
    /** The capabilities that the executor was asked to run. */
    ran: () => loop.tool.posts.map(({ json }) => json.capability),
    /** A run that has listed, and waits for leave to ban. */
    async suspend(agent = loop.agent) {
      loop.model.script = [LIST, BAN, DONE];
      const run = await agent.execute();
      expect(run.status).toBe("suspended");
      return run;
    },
    /** The log ends the run exactly once and in this way, and its session is gone. */
    async expectEnded(id, status, code = undefined) {
      const ends = (await loop.instance.entries()).filter(({ type, run_id }) => type === "run_ended" && run_id === id);
      expect(ends.map((entry) => [entry.status, entry.code])).toEqual([[status, code]]);
      expect(await loop.row(id)).toMatchObject({ status, session: null, approvalId: null, leasedUntil: null });
    },
  };
  beforeAll(async () => {
    [loop.model, loop.tool, loop.storage] = await Promise.all([startScriptedModel(), startReceiver(), createStorage()]);
    Object.assign(loop.storage.env, loop.model.env, settings);
    const instance = (loop.instance = await startInstance({ storage: loop.storage }));
    await instance.importCatalog(LOOP_CATALOG);
    await instance.publish(LOOP_POLICY);
    await loop.addExecutor();
    loop.agent = await loop.addAgent();
    loop.reviewer = await instance.addUser("reviewer@example.com");
    loop.auditor = await instance.addUser("auditor@example.com", ["auditor"]);
  });
  beforeEach(() => {
    loop.model.requests.length = loop.tool.posts.length = 0;
    loop.tool.answer = answering({ ok: true });
  });
  afterAll(async () => {
    loop.tool.stop();
    await loop.model.stop();
    await loop.instance.stop();
    await loop.storage.remove();
  });
  return loop;
}
