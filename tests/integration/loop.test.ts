import pg from "pg";
import * as fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { runBodySchema } from "@/lib/contracts/run-body";
import { verifyGrant } from "@/lib/sdk";
import { OPERATOR } from "@/lib/server/services/actor";
import { addVaultPattern, removeVaultPattern } from "@/lib/server/services/loop-settings/patterns";
import { endRun } from "@/lib/server/services/runs/end-run";
import { ADDRESS, answering, BAN, DONE, LIST, LOOP_POLICY, useLoop } from "../support/loop";

const loop = useLoop({
  COUNTERSIGN_LLM_TIMEOUT: "3s",
  COUNTERSIGN_TOOL_TIMEOUT: "1s",
  COUNTERSIGN_LLM_API_KEY: "ours-1234",
});
const lookup = (ip) => ({ call: "fw.lookup", args: { ip } });
const json = (value) => (response) => answering(value)(response.setHeader("content-type", "application/json"));
const saying = (message) => ({ raw: json({ choices: [{ message }] }) });
const told = () => JSON.parse(loop.model.requests.at(-1).body).messages;
const toldOf = (role) => told().flatMap((message) => (message.role === role ? message.content : []));

describe("a run", () => {
  it("proposes on tokens, waits for a person, and completes with every step logged", async () => {
    loop.model.script = [lookup("IP_ADDRESS_1"), { call: "fw.reload" }, BAN, { say: "IP_ADDRESS_1 is banned." }];
    const suspended = await loop.agent.execute();
    expect(runBodySchema.parse(suspended)).toEqual(suspended);
    expect(suspended).toMatchObject({
      status: "suspended",
      results: [{ args: { ip: ADDRESS } }, { warning: "Connections drop." }],
    });
    expect(await loop.agent.resume(suspended)).toEqual(suspended);
    expect(loop.ran()).toEqual(["fw.lookup", "fw.reload"]);

    await loop.approve(suspended);
    const completed = await loop.agent.resume(suspended);
    expect(completed).toMatchObject({ status: "completed", summary: `${ADDRESS} is banned.` });
    expect(completed.results.map(({ result }) => result)).toEqual(Array(3).fill({ ok: true }));
    const { capability, args, grant } = loop.tool.posts[2].json;
    expect({ capability, args }).toEqual({ capability: "fw.ban", args: { ip: ADDRESS } });
    await verifyGrant({ capability, args, grant }, { url: loop.instance.url });
    expect(loop.model.received()).not.toContain(ADDRESS);

    const entries = await loop.instance.entries();
    const outcomes = entries.filter(({ type }) => type === "outcome").map((each) => [each.decision_id, each.status]);
    expect(outcomes).toEqual(completed.results.map(({ decision_id }) => [decision_id, "succeeded"]));
    await loop.expectEnded(completed.run_id, "completed");
  });

  it("is denied when a rule blocks the real value behind a token", async () => {
    loop.model.script = [LIST, lookup("IP_ADDRESS_1"), DONE];
    const run = await loop.agent.execute("Look up 10.0.0.1");
    expect(run).toMatchObject({ status: "denied", reason: expect.stringContaining("Not the gateway."), results: [{}] });
    expect(loop.ran()).toEqual(["fw.list"]);
    await loop.expectEnded(run.run_id, "denied", "blocked");
  });

  it("logs a step once when the configuration changes under its decision", async () => {
    const { log } = loop.instance.gate;
    const old = log.cachedConfiguration;
    await loop.instance.publish(
      LOOP_POLICY.replace(
        'rest, match: { capability: "*" }, effect: allow',
        'rest, match: { capability: "*" }, effect: block',
      ),
    );
    loop.model.script = () => (vi.spyOn(log, "cachedConfiguration", "get").mockReturnValueOnce(old), LIST);
    const run = await loop.agent.execute();
    await loop.instance.publish(LOOP_POLICY);
    const steps = (await loop.instance.entries()).filter(
      ({ type, run_id }) => type === "run_step" && run_id === run.run_id,
    );
    expect([steps.map(({ status }) => status), loop.ran()]).toEqual([["denied"], []]);
  });

  it.each([{}, { request: " " }, { request: "x".repeat(32_001) }, { request: "x", agent: "y" }])(
    "is refused with a bad body (%#)",
    async (body) => {
      expect((await loop.agent.call("POST", "/coordinator/execute", body)).status).toBe(400);
      expect(loop.model.requests).toEqual([]);
    },
  );

  it("is refused past an agent's limit of runs at once, while another agent's go on", async () => {
    const waiting = [];
    loop.model.script = ({ request }) => (request === "other" ? DONE : new Promise((resolve) => waiting.push(resolve)));
    const other = await loop.addAgent();
    const runs = Array.from({ length: 16 }, () => loop.agent.execute());
    await vi.waitFor(() => expect(waiting).toHaveLength(16), 2500);
    expect(await loop.agent.execute()).toMatchObject({ status: 503, code: "overloaded" });
    expect((await other.execute("other")).status).toBe("completed");
    waiting.forEach((resolve) => resolve(DONE));
    await Promise.all(runs);
  });

  it("has no step in the log without its decision, wherever a batch that fails would end", async () => {
    const { log } = loop.instance.gate;
    const [append, query] = [log.append.bind(log), pg.Client.prototype.query];
    const appending = vi.spyOn(log, "append").mockImplementationOnce((decision, epoch) => {
      // With these ahead of it, the decision fills its batch.
      for (let ahead = 0; ahead < 499; ahead++) append(decision, epoch).catch(() => {});
      return append(decision, epoch);
    });
    const querying = vi.spyOn(pg.Client.prototype, "query").mockImplementation(function (...given) {
      if (given[0].name !== "log_append") return query.apply(this, given);
      querying.mockRestore();
      // An outage would turn away the next batch too.
      return Promise.reject(new TypeError("Only this batch fails."));
    });
    loop.model.script = [LIST, DONE];
    const run = await loop.agent.execute();
    appending.mockRestore();
    expect([run, loop.ran()]).toMatchObject([{ status: "failed", code: "gate_error" }, []]);
    expect(await loop.read(run.run_id)).toMatchObject({ status: "failed", steps: [] });
  });

  it("takes no further step once its caller has hung up", async () => {
    const caller = new AbortController();
    loop.model.script = () => (caller.abort(), new Promise((resolve) => setTimeout(resolve, 300, LIST)));
    const headers = { authorization: `Bearer ${loop.agent.apiKey}` };
    const request = { method: "POST", headers, body: '{"request":"List."}', signal: caller.signal };
    await expect(fetch(`${loop.instance.url}/api/v1/coordinator/execute`, request)).rejects.toThrow();
    const { id } = await loop.instance.gate.db.run.findFirst({ orderBy: { logIndex: "desc" } });
    await vi.waitFor(() => loop.expectEnded(id, "failed", "aborted"), 5000);
    expect(loop.ran()).toEqual([]);
  });
});

describe("what the model sees", () => {
  it("refuses a token that was never issued, and takes the correction", async () => {
    loop.model.script = [lookup("IP_ADDRESS_10"), lookup("IP_ADDRESS_1"), DONE];
    expect((await loop.agent.execute()).status).toBe("completed");
    expect(toldOf("tool")[0]).toContain("IP_ADDRESS_10");
    expect(loop.tool.posts.map(({ json }) => json.args)).toEqual([{ ip: ADDRESS }]);
  });

  it("gives 10.0.0.10 another token than 10.0.0.1", async () => {
    loop.tool.answer = answering(["10.0.0.10", "10.0.0.1"]);
    loop.model.script = [LIST, lookup("IP_ADDRESS_2"), DONE];
    await loop.agent.execute("Who talks to 10.0.0.1?");
    expect(toldOf("tool")[0]).toContain('["IP_ADDRESS_2","IP_ADDRESS_1"]');
    expect(loop.tool.posts[1].json.args).toEqual({ ip: "10.0.0.10" });
  });

  it("keeps the text IP_ADDRESS_1 in a request apart from an issued token", async () => {
    loop.model.script = ({ request, results }) =>
      results.length > 0 ? DONE : { call: "fw.list", args: { words: request.split("\n")[0].split(" ") } };
    await loop.agent.execute(`IP_ADDRESS_1 ${ADDRESS}`);
    expect(loop.tool.posts[0].json.args).toEqual({ words: ["IP_ADDRESS_1", ADDRESS] });
    expect(loop.model.received()).not.toContain(ADDRESS);
  });

  it("holds tokens only, wherever a value stands, and leaves a time alone", async () => {
    loop.tool.answer = answering({
      peer: "::ffff:10.0.0.7",
      private_key: "hunter2hunter2",
      error: "no route to 192.0.2.77",
    });
    loop.model.script = [LIST, DONE];
    await loop.agent.execute(`At 12:30:45 we saw 198.51.100.4:443 and ${ADDRESS}.`);
    const received = loop.model.received();
    for (const value of [ADDRESS, "198.51.100.4", "10.0.0.7", "hunter2", "192.0.2.77"])
      expect(received).not.toContain(value);
    expect(toldOf("user")[0]).toContain("At 12:30:45 we saw");
  });

  it("hides what an admin's pattern matches, until it is removed", async () => {
    loop.model.script = [DONE];
    await addVaultPattern(loop.instance.gate, OPERATOR, { name: "TICKET", pattern: "INC-[0-9]+" });
    await loop.agent.execute("Close INC-4471");
    expect(toldOf("user")[0]).toContain("Close TICKET_1");
    await removeVaultPattern(loop.instance.gate, OPERATOR, { name: "TICKET" });
    await loop.agent.execute("Close INC-4471");
    expect(toldOf("user")[0]).toContain("Close INC-4471");
    expect(JSON.stringify(await loop.instance.entries())).not.toContain("INC-");
  });

  it("never holds a value of the vault's, and nor do the log's entries", async () => {
    const hex = (length) =>
      fc.string({ unit: fc.constantFrom(..."0123456789abcdef"), minLength: length, maxLength: length });
    const value = fc.oneof(
      fc.tuple(fc.ipV4(), fc.nat(200)).map(([ip, last]) => ip.replace(/^\d+/, `${11 + (last % 100)}`)),
      hex(8).map((digits) => `2001:db8::${digits.slice(0, 4)}:${digits.slice(4)}`),
      hex(12).map((digits) => digits.match(/../g).join(":")),
      hex(8).map((name) => `u${name}@corp.example.org`),
      hex(8).map((name) => `h${name}.example.com`),
      hex(64),
    );
    const frame = fc.constantFrom("%", "see %.", "(%)", '"%", then', "a\n%\tb", "key=% ", "<%>");
    const placed = fc.tuple(value, frame).map(([bare, around]) => ({ bare, text: around.replace("%", bare) }));
    const all = [];
    const property = fc.asyncProperty(fc.tuple(placed, placed, placed, placed), hex(10), async (places, secret) => {
      const [asked, answered, keyed, failing] = places;
      const answers = [
        answering({ rows: [{ note: answered.text, [keyed.bare]: 1, password: `p${secret}` }] }),
        answering({ echo: `${asked.text} p${secret}` }),
        (response) => response.writeHead(500).end(failing.text),
      ];
      loop.tool.answer = (response) => answers.shift()(response);
      // It passes on every token that it has been given, once wrongly so that an error is fed back.
      loop.model.script = ({ request, results }) => {
        const tokens = [request, ...results].join(" ").match(/\b[A-Z_]+_\d+\b/g);
        return { call: results.length === 1 ? "fw.ban" : "fw.list", args: { ip: tokens }, rationale: tokens.join(" ") };
      };
      const run = await loop.agent.execute(`Look at ${asked.text}`);
      expect(run).toMatchObject({ code: "tool_error", results: [{}, {}, {}] });
      const held = (await loop.read(run.run_id)).tokens.map((token) => token.value);
      const values = [...places.map(({ bare }) => bare), `p${secret}`];
      expect(held).toEqual(expect.arrayContaining(values));
      const sent = loop.model.requests.splice(0).map(({ body }) => body);
      expect(held.filter((each) => sent.join().includes(each))).toEqual([]);
      all.push(...values);
    });
    await fc.assert(property, { seed: 7, numRuns: 25 });
    const entries = JSON.stringify(await loop.instance.entries());
    expect(all.filter((each) => entries.includes(each))).toEqual([]);
  });
});

it("logs a run with half an emoji in an HTTP result and in the model's words", async () => {
  loop.tool.answer = answering({ note: "cut \ud83d" });
  loop.model.script = [{ ...LIST, rationale: "cut \ud83d" }, { say: "cut \ud83d" }];
  const run = await loop.agent.execute();
  expect(run.summary).toBe("cut \ufffd");
  await loop.expectEnded(run.run_id, "completed");
});

it("does not answer completed for a run that the log has ended otherwise", async () => {
  const close = { actor: "system", status: "failed", code: "abandoned" } as const;
  loop.tool.answer = async (response) => {
    const { run_id: id } = (await loop.instance.entries()).findLast(({ type }) => type === "run_started");
    await loop.instance.gate.log.transact((transaction) => endRun(transaction, { id }, close));
    response.end("[]");
  };
  loop.model.script = [LIST, DONE];
  const run = await loop.agent.execute();
  expect(run).toMatchObject({ status: "failed", code: "storage_error" });
  await loop.expectEnded(run.run_id, "failed", "abandoned");
});

describe("a run fails, with the results so far and an entry,", () => {
  const raw = (answer) => ({ raw: answer });
  it.each([
    ["the model does not answer", raw(() => {}), "model_error", "within 3 s"],
    ["its answer is a web page", raw((response) => response.end("<html>")), "model_error", "COUNTERSIGN_LLM_URL"],
    [
      "it refuses the key",
      raw((response) => response.writeHead(401).end("ours is wrong")),
      "model_error",
      "401. Check",
    ],
    ["it quotes the key", raw((response) => response.writeHead(400).end("bad ours-1234")), "model_error", "bad ••"],
    ["it sends an error as a 200", raw(json({ error: { message: "No credit." } })), "model_error", "No credit."],
    ["its arguments are never JSON", { call: "fw.list", args: "{" }, "invalid_model_output", ""],
    ["it keeps naming no tool of ours", { call: "fw.nothing" }, "invalid_model_output", ""],
  ])("when %s", async (_, reply, code, words) => {
    loop.model.script = [LIST, reply];
    const run = await loop.agent.execute();
    expect(run).toMatchObject({ status: "failed", code, reason: expect.stringContaining(words) });
    expect(run.results).toMatchObject([{ capability: "fw.list", status: "succeeded" }]);
    expect(loop.model.requests.length).toBeLessThan(6);
    await loop.expectEnded(run.run_id, "failed", code);
  });

  it("at the step limit", async () => {
    loop.model.script = [LIST];
    const run = await loop.agent.execute();
    expect([run.results.length, loop.ran().length]).toEqual([10, 10]);
    await loop.expectEnded(run.run_id, "failed", "step_limit");
  });

  it.each([
    ["reports an error", (response) => response.writeHead(500).end(`no rule for ${ADDRESS}`), "failed", ADDRESS],
    ["redirects", (response) => response.writeHead(307, { location: loop.tool.url }).end(), "failed", "not followed"],
    ["does not answer", () => {}, "outcome_unknown", "more than 1 s"],
    ["hangs up", (response) => response.destroy(), "outcome_unknown", "may have acted"],
    ["answers with a page", (response) => response.end("<html>"), "outcome_unknown", "not JSON"],
    ["answers too much", answering("x".repeat(1024 * 1024)), "outcome_unknown", "1 MiB"],
  ])("when a tool %s, which is not called again", async (_, answer, status, words) => {
    loop.model.script = [LIST, { call: "fw.reload" }, DONE];
    loop.tool.answer = (response) => (loop.tool.posts.length === 1 ? response.end("[]") : answer(response));
    const run = await loop.agent.execute();
    expect(run.results).toMatchObject([{ result: [] }, { status, error: expect.stringContaining(words) }]);
    expect(loop.ran()).toEqual(["fw.list", "fw.reload"]);
    await loop.expectEnded(run.run_id, "failed", status === "failed" ? "tool_error" : status);
    const { decision_id } = run.results[1];
    const outcome = (await loop.instance.entries()).find(
      (each) => each.type === "outcome" && each.decision_id === decision_id,
    );
    expect(outcome?.status).toBe(status === "failed" ? status : undefined);
  });
});

describe("the model's endpoint", () => {
  it("is asked again after a passing fault", async () => {
    const busy = { raw: (response) => response.writeHead(503, { "retry-after-ms": "1" }).end() };
    loop.model.script = () => (loop.model.requests.length < 3 ? busy : DONE);
    expect((await loop.agent.execute()).status).toBe("completed");
  });

  it("gets its reasoning back after a suspension, and may send arguments as an object and text in parts", async () => {
    const extra_content = { google: { thought_signature: "signed" } };
    const tool_calls = [{ function: { name: "fw__ban", arguments: { ip: "IP_ADDRESS_1" } }, extra_content }];
    const content = [{ type: "thinking" }, { type: "text", text: "Banned." }];
    loop.model.script = [saying({ reasoning_content: "Hm.", tool_calls }), saying({ content })];
    const run = await loop.agent.execute();
    await loop.approve(run);
    expect(await loop.agent.resume(run)).toMatchObject({ summary: "Banned.", results: [{ args: { ip: ADDRESS } }] });
    expect(told()[2]).toMatchObject({ reasoning_content: "Hm.", tool_calls: [{ extra_content }] });
  });

  it("is never sent an empty answer of its own", async () => {
    loop.model.script = () => (loop.model.requests.length < 2 ? saying({ content: null }) : DONE);
    expect((await loop.agent.execute()).status).toBe("completed");
    expect(toldOf("assistant")).toEqual(["(no answer)"]);
  });

  it("gets nothing from OPENAI_* variables", async () => {
    for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]) vi.stubEnv(`OPENAI_${name}`, "theirs");
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "x-extra: theirs").stubEnv("OPENAI_BASE_URL", loop.tool.url);
    loop.model.script = [DONE];
    await loop.agent.execute().finally(vi.unstubAllEnvs);
    expect(loop.model.requests).toMatchObject([
      { path: "/v1/chat/completions", headers: { authorization: "Bearer ours-1234" } },
    ]);
    expect(loop.model.received()).not.toContain("theirs");
  });
});

it("keeps a 64-bit id, a NUL and half a surrogate pair in a result", async () => {
  const answers = ['{"id":9007199254740993}', '{"__proto__":"a\\u0000b"}', '"\\ud800"', ""];
  loop.tool.answer = (response) => response.end(answers[loop.tool.posts.length - 1]);
  loop.model.script = [LIST, LIST, LIST, LIST, DONE];
  const { status, run_id, results } = await loop.agent.execute();
  expect(status).toBe("completed");
  expect(JSON.stringify(results.map(({ result }) => result))).toBe(
    JSON.stringify([answers[0], JSON.parse(answers[1]), answers[2], null]),
  );
  expect((await loop.read(run_id)).steps.map(({ result }) => result.real)).toEqual(results.map(({ result }) => result));
});
