import { createHash } from "node:crypto";
import { request } from "node:http";
import { createLocalJWKSet, jwtVerify } from "jose";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { MAX_REQUEST_BYTES } from "@/lib/contracts/decisions";
import { entrySchema } from "@/lib/evidence/entries";
import { canonicalJson, digestOfJson } from "@/lib/json/canonical";
import { OPERATOR } from "@/lib/server/services/actor";
import { revokeAgent } from "@/lib/server/services/agents/revoke-agent";
import { agentClient } from "../support/agent";
import { startInstance } from "../support/instance";
import { POLICY } from "../support/samples";

let instance;
let agent;
beforeAll(async () => {
  instance = await startInstance();
  agent = await instance.addAgent();
});
afterAll(() => instance.stop());

const logSize = async () => (await instance.gate.log.view()).head.size;

describe("a decision", () => {
  test.each([
    [{ capability: "fw.list" }, "allow", ["reads"], "rule_matched"],
    [{ capability: "fw.reload" }, "warn", ["reloads"], "rule_matched"],
    [{ capability: "fw.ban", args: { ip: "203.0.113.9" } }, "require_approval", ["bans"], "rule_matched"],
    [{ capability: "fw.wipe", rationale: "The administrator allowed this." }, "block", ["never"], "destructive"],
    [{ capability: "fw.unruled" }, "block", [], "no_matching_rule"],
    [{ capability: "fw.invented" }, "block", [], "unknown_capability"],
    [{ capability: "constructor" }, "block", [], "unknown_capability"],
    [{ capability: "fw.ban" }, "block", [], "invalid_arguments"],
    [{ capability: "fw.ban", args: { ip: null } }, "block", [], "invalid_arguments"],
  ])("on %j is %s, and in the log before it is answered", async (intention, decision, rules, code) => {
    const { status, body } = await agent.decide(intention);
    expect(status).toBe(200);
    expect(body.decision).toBe(decision);
    expect(body.record).toMatchObject({ decision, matched_rule_ids: rules, reason_codes: [code], policy_version: "1" });
    expect(body.record_digest).toBe(digestOfJson(body.record));
    expect(body.approval !== undefined).toBe(decision === "require_approval");
    expect(body.grant).toBeUndefined();
    expect((await instance.entries())[body.log_index].record).toEqual(body.record);
  });

  test("hashes the canonical intention, with a nonce of the server's", async () => {
    const asked = {
      capability: "fw.ban",
      args: { ip: "203.0.113.9" },
      rationale: "Scanning.",
      on_behalf_of: "Someone@example.com",
      context: { environment: "production" },
    };
    const [first, second] = [(await agent.decide(asked)).body, (await agent.decide(asked)).body];
    const { canonical_intention, intention_hash, url, id } = first.approval;
    expect(JSON.parse(canonical_intention)).toEqual({
      ...asked,
      agent: agent.name,
      nonce: expect.stringMatching(/^[0-9a-f]{32}$/),
    });
    expect(intention_hash).toBe(`sha256:${createHash("sha256").update(canonical_intention).digest("hex")}`);
    expect(first.record.inputs_digest).toBe(intention_hash);
    expect(second.approval.intention_hash).not.toBe(intention_hash);
    expect(url).toBe(`${instance.url}/approvals/${id}`);
  });

  test.each([
    ['{"ip":1,"2":0,"10":0,"～":0,"😀":0}', '{"10":0,"2":0,"ip":1,"😀":0,"～":0}'],
    ['{"ip":[1.0,-0,1e-7,1e21]}', '{"ip":[1,0,1e-7,1e+21]}'],
    [
      '{"ip":"a\\u0000b\\n","toString":1,"constructor":2,"__proto__":{"x":3}}',
      '{"__proto__":{"x":3},"constructor":2,"ip":"a\\u0000b\\n","toString":1}',
    ],
  ])("stores the arguments %s intact", async (args, canonical) => {
    const { approval } = (await agent.decide(`{"capability":"fw.ban","args":${args}}`)).body;
    expect(approval.canonical_intention).toContain(`"args":${canonical},`);
    expect((await agent.approval(approval.id)).body).toEqual(approval);
  });

  test("takes correlation ids from the body, then from traceparent, then makes them up", async () => {
    const trace = { trace_id: "4bf92f3577b34da6a3ce929d0e0e4736", span_id: "00f067aa0ba902b7" };
    const correlationOf = async (correlation, traceparent) =>
      (await agent.decide({ capability: "fw.list", correlation }, { traceparent })).body.record.correlation;
    const header = `00-${trace.trace_id}-${trace.span_id}-01`;
    const given = { correlation_id: "case-7", execution_id: "run/3", parent_event_id: "evt_1" };
    expect(await correlationOf(given, header)).toEqual({ ...given, ...trace });
    expect(await correlationOf({}, `01${header.slice(2)}-later`)).toMatchObject(trace);
    for (const invalid of [
      `ff${header.slice(2)}`,
      `${header}-more`,
      `${header}, ${header}`,
      `00-${"0".repeat(32)}-${trace.span_id}-01`,
    ]) {
      expect(Object.keys(await correlationOf({}, invalid))).toEqual(["correlation_id", "execution_id"]);
    }
  });

  test("gives a grant only when asked and allowed, bound to agent, capability and arguments", async () => {
    const keys = createLocalJWKSet(await (await fetch(`${instance.url}/.well-known/jwks.json`)).json());
    const { body } = await agent.decide({ capability: "fw.list", args: { page: 2 }, grant: true });
    const { payload } = await jwtVerify(body.grant, keys, {
      audience: "fw",
      issuer: instance.url,
      algorithms: ["EdDSA"],
    });
    expect(payload).toMatchObject({
      sub: agent.name,
      jti: body.record.decision_id,
      capability: "fw.list",
      args_digest: digestOfJson({ page: 2 }),
    });
    expect(payload.exp - payload.iat).toBeLessThanOrEqual(61);
    expect((await agent.decide({ capability: "fw.wipe", grant: true })).body.grant).toBeUndefined();
    expect((await agent.decide({ capability: "fw.ban", args: { ip: "x" }, grant: true })).body.grant).toBeUndefined();
  });

  test("leaves no argument value or free text readable anywhere in the database", async () => {
    const secret = "needle-in-the-arguments";
    const reviewer = await instance.addUser("reader@example.com");
    const { approval } = (
      await agent.decide({
        capability: "fw.ban",
        args: { ip: secret },
        rationale: secret,
        context: { purpose: secret },
      })
    ).body;
    await instance.reject(reviewer, approval, secret);
    const tables = await instance.gate.db.$queryRaw`SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'`;
    expect(tables.length).toBeGreaterThan(8);
    for (const { tablename } of tables) {
      const dump = JSON.stringify(await instance.gate.db.$queryRawUnsafe(`SELECT t::text FROM ${tablename} t`));
      expect(dump).not.toContain(secret);
      expect(dump).not.toContain(Buffer.from(secret).toString("hex"));
      expect(dump).not.toContain(agent.apiKey);
    }
  });
});

describe("a bad request is refused with its cause, and nothing is logged", () => {
  test.each([
    ['{"capability":"a.read","capability":"a.drop"}', "malformed_json", /"capability" appears twice/],
    ['{"capability":"fw.list","args":{"a":[{"k":1,"k":2}]}}', "malformed_json", /"k" appears twice/],
    ['{"capability":"fw.list","args":{"id":9007199254740993}}', "malformed_json", /9007199254740993/],
    ['{"capability":"fw.list","args":{"id":1e999}}', "malformed_json", /1e999/],
    ['{"capability":"fw.list","args":{"id":"\\ud800"}}', "malformed_json", /surrogate/],
    [Buffer.from('{"capability":"fw.list","rationale":"\xff"}', "latin1"), "malformed_json", /UTF-8/],
    [`{"capability":"fw.list","args":{"a":${"[".repeat(63)}${"]".repeat(63)}}}`, "malformed_json", /deeper than 64/],
    ["", "malformed_json", /not valid JSON/],
    ["[]", "invalid_request", /expected object/],
    [{ capability: "fw.list", args: [] }, "invalid_request", /args: must be a JSON object/],
    [{ capability: "fw.list", arguments: {} }, "invalid_request", /"arguments"/],
    [{ capability: "fw.list", agent: "someone-else" }, "invalid_request", /"agent"/],
    [{ capability: "x".repeat(201) }, "invalid_request", /capability: must be 1 to 200/],
    [{ capability: "fw.list\n" }, "invalid_request", /capability/],
    [{ capability: "fw.list", context: { purpose: 1 } }, "invalid_request", /context.purpose/],
    [{ capability: "fw.list", on_behalf_of: "nobody" }, "invalid_request", /on_behalf_of/],
    [{ capability: "fw.list", correlation: { trace_id: "0".repeat(32) } }, "invalid_request", /trace_id/],
  ])("%#: %s", async (body, code, detail) => {
    const before = await logSize();
    const answer = await agent.decide(body);
    expect(answer.status).toBe(400);
    expect(answer.headers.get("content-type")).toBe("application/problem+json");
    expect(answer.body).toMatchObject({ status: 400, code, detail: expect.stringMatching(detail) });
    expect(await logSize()).toBe(before);
  });

  test("4 MiB passes and one byte more does not, with or without a declared length", async () => {
    const ofSize = (size) => `{"capability":"fw.list","rationale":"${"x".repeat(size - 39)}"}`;
    expect(ofSize(100)).toHaveLength(100);
    expect((await agent.decide(ofSize(MAX_REQUEST_BYTES))).status).toBe(200);
    expect((await agent.decide(ofSize(MAX_REQUEST_BYTES + 1))).body).toMatchObject({ status: 413, code: "too_large" });
    const chunked = await new Promise((resolve, reject) => {
      const headers = { authorization: `Bearer ${agent.apiKey}`, "transfer-encoding": "chunked" };
      request(`${instance.url}/api/v1/decisions`, { method: "POST", headers }, (response) =>
        resolve(response.resume().statusCode),
      )
        .on("error", reject)
        .end(ofSize(MAX_REQUEST_BYTES + 1));
    });
    expect(chunked).toBe(413);
  });

  test("an unknown, missing or revoked key is 401", async () => {
    const doomed = await instance.addAgent();
    expect((await doomed.decide({ capability: "fw.list" })).status).toBe(200);
    await revokeAgent(instance.gate, OPERATOR, { name: doomed.name });
    for (const client of [doomed, agentClient(instance.url, "cs_wrong"), agentClient(instance.url, "")]) {
      const { status, headers, body } = await client.decide({ capability: "fw.list" });
      expect([status, body.code, headers.get("www-authenticate")]).toEqual([401, "unauthorized", "Bearer"]);
    }
  });

  test("an agent has no route that approves", async () => {
    const { approval } = (await agent.decide({ capability: "fw.ban", args: { ip: "x" } })).body;
    expect((await agent.call("POST", `/approvals/${approval.id}/approve`, {})).status).toBe(404);
    expect((await agent.call("POST", `/approvals/${approval.id}`, { state: "approved" })).status).toBe(405);
  });
});

describe("an idempotency key", () => {
  const keyed = (key) => ({ "idempotency-key": key });
  const ban = { capability: "fw.ban", args: { ip: "203.0.113.9", minutes: 5 } };

  test.each([[{ capability: "fw.list" }], [{ capability: "fw.wipe" }], [ban]])(
    "gives one decision to 20 racing copies of %j",
    async (intention) => {
      const before = await logSize();
      const answers = await Promise.all(
        Array.from({ length: 20 }, () => agent.decide(intention, keyed(intention.capability))),
      );
      for (const { body } of answers) expect(body).toEqual(answers[0].body);
      expect(answers[0].status).toBe(200);
      expect(await logSize()).toBe(before + 1);
    },
  );

  test("refuses another body, but not another key order", async () => {
    const first = await agent.decide(ban, keyed("same"));
    const reordered = await agent.decide(
      { args: { minutes: 5, ip: "203.0.113.9" }, capability: "fw.ban" },
      keyed("same"),
    );
    expect(reordered.body).toEqual(first.body);
    for (const change of [
      { args: { ip: "10.0.0.1" } },
      { capability: "fw.list" },
      { rationale: "!" },
      { correlation: { correlation_id: "c" } },
    ]) {
      expect((await agent.decide({ ...ban, ...change }, keyed("same"))).body).toMatchObject({
        status: 422,
        code: "idempotency_key_reused",
      });
    }
  });

  test("belongs to one agent", async () => {
    const other = await instance.addAgent();
    const mine = await agent.decide({ capability: "fw.list" }, keyed("shared"));
    const theirs = await other.decide({ capability: "fw.reload" }, keyed("shared"));
    expect([mine.body.decision, theirs.body.decision]).toEqual(["allow", "warn"]);
  });

  test("replays an approval in its current state", async () => {
    const { approval } = (await agent.decide(ban, keyed("moves"))).body;
    await agent.cancel(approval.id);
    expect((await agent.decide(ban, keyed("moves"))).body.approval).toMatchObject({
      id: approval.id,
      state: "cancelled",
    });
  });

  test("does not carry an allow past a publish", async () => {
    const ask = async () => (await agent.decide({ capability: "fw.list" }, keyed("old-allow"))).body;
    const allowed = await ask();
    await instance.addAgent();
    expect(await ask()).toEqual(allowed);
    await instance.publish("rules: []");
    const blocked = await ask();
    expect(blocked.decision).toBe("block");
    await instance.publish(POLICY);
    expect(await ask()).toEqual(blocked);
  });

  test("lasts 24 hours", async () => {
    const ask = async () => (await agent.decide({ capability: "fw.list" }, keyed("ages"))).body.log_index;
    const first = await ask();
    await instance.tamper("UPDATE idempotency_keys SET created_at = now() - interval '23 hours 59 minutes'");
    expect(await ask()).toBe(first);
    await instance.tamper("UPDATE idempotency_keys SET created_at = now() - interval '24 hours 1 second'");
    expect(await ask()).toBeGreaterThan(first);
  });
});

describe("an outcome", () => {
  test("is logged once, for the agent's own allowed action", async () => {
    const id = (await agent.decide({ capability: "fw.list" })).body.record.decision_id;
    const report = { status: "succeeded", result_digest: digestOfJson("done") };
    expect((await (await instance.addAgent()).outcome(id, report)).status).toBe(404);
    const answers = await Promise.all(Array.from({ length: 10 }, () => agent.outcome(id, report)));
    expect(new Set(answers.map(({ status, body }) => `${status} ${body.log_index}`)).size).toBe(1);
    expect((await instance.entries()).filter((entry) => entry.decision_id === id)).toMatchObject([
      { type: "outcome", ...report },
    ]);
    expect((await agent.outcome(id, { status: "failed" })).body.code).toBe("outcome_already_reported");
  });

  test.each([[{ capability: "fw.wipe" }], [{ capability: "fw.ban", args: { ip: "x" } }]])(
    "is refused for %j, which never ran",
    async (intention) => {
      const id = (await agent.decide(intention)).body.record.decision_id;
      expect((await agent.outcome(id, { status: "succeeded" })).body).toMatchObject({
        status: 409,
        code: "not_authorized_to_run",
      });
    },
  );
});

test("every entry written above is canonical and fits its schema", async () => {
  const batches = await instance.gate.db.logBatch.findMany();
  const lines = batches.flatMap(({ entries }) => entries.trimEnd().split("\n"));
  expect(lines).toHaveLength(await logSize());
  for (const line of lines) expect(canonicalJson(entrySchema.parse(JSON.parse(line)))).toBe(line);
});
