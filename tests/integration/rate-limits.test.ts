import { expect, test, vi } from "vitest";
import { RateLimitedError } from "@/lib/sdk";
import { OPERATOR } from "@/lib/server/services/actor";
import { setRateLimit } from "@/lib/server/services/agents/set-rate-limit";
import { connectThroughProxy, NOTES_COMMAND, textOf } from "../support/mcp";
import { cli } from "../support/process";
import { useGate } from "../support/sdk";

const gate = useGate();
const LIST = { capability: "fw.list" };
const BAN = { capability: "fw.ban", args: { ip: "x" } };
const limitTo = (limit, actor = OPERATOR) => setRateLimit(gate.instance.gate, actor, { name: gate.agent.name, limit });
const command = (...words) => cli(["agent", "limit", ...words], gate.instance.storage);

test("past its limit an agent gets 429 and the time to wait, nothing is logged, and others go on", async () => {
  const { name } = gate.agent;
  expect((await command(name, " 5 / H")).stdout).toBe(`Limited ${name} to 5 requests per hour.\n`);
  // On PostgreSQL the command wrote by itself, and this shows the server the new limit.
  await fetch(`${gate.instance.url}/healthz`);
  const answers = await Promise.all(Array.from({ length: 20 }, () => gate.agent.decide(LIST)));
  const refused = answers.filter(({ status }) => status === 429);
  expect([refused.length, (await gate.logged("decision")).length]).toEqual([15, 5]);
  expect(refused[0].body.code).toBe("rate_limited");
  expect(Number(refused[0].headers.get("retry-after"))).toSatisfy((seconds) => seconds > 660 && seconds <= 720);

  // Neither another change of the configuration nor the same limit again gives a fresh allowance.
  expect((await (await gate.instance.addAgent()).decide(LIST)).status).toBe(200);
  await limitTo("5/hour");
  expect((await gate.agent.decide(LIST)).status).toBe(429);

  await limitTo("none");
  expect((await gate.agent.decide(LIST)).status).toBe(200);
  const logged = (await gate.instance.entries()).filter(
    ({ type, agent }) => type === "rate_limit_set" && agent === name,
  );
  expect(logged.map(({ actor, limit }) => [actor, limit])).toEqual([
    ["operator", { requests: 5, per: "hour" }],
    ["operator", undefined],
  ]);
});

test("an approval asked for within the limit can be awaited, used and reported past it", async () => {
  await limitTo("1/d");
  const { approval, record } = (await gate.agent.decide(BAN)).body;
  expect((await gate.agent.decide(LIST)).status).toBe(429);
  await gate.approve(approval);
  expect((await gate.approval(approval.id)).state).toBe("approved");
  expect((await gate.agent.consume(approval.id, BAN)).status).toBe(200);
  expect((await gate.agent.outcome(record.decision_id, { status: "succeeded" })).status).toBe(200);
});

test("only an admin sets a limit, in a form that cannot be misread", async () => {
  await expect(limitTo("1/s", gate.reviewer)).rejects.toMatchObject({ code: "forbidden" });
  for (const typed of ["0/s", "10", "10/m", "1.5/s", "-1/s", "1000001/d", ""]) {
    await expect(limitTo(typed), typed).rejects.toMatchObject({ code: "invalid_request" });
  }
  expect(await command("nobody", "1/s")).toMatchObject({ code: 2, stderr: expect.stringContaining("nobody") });
});

test("the SDK waits out a short limit, and tells of a long one at once", async () => {
  const action = vi.fn();
  const list = gate.client.guard("fw.list", action);
  await limitTo("1/s");
  await Promise.all([list({}), list({})]);
  await limitTo("1/h");
  await list({});
  const error = await list({}).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(RateLimitedError);
  expect([error.code, error.retryAfterMs > 3_500_000, action.mock.calls.length]).toEqual(["rate_limited", true, 3]);
});

test("a hook and the MCP proxy refuse the call, and tell the model when to try again", async () => {
  const server = ["--name", "notes", "--", ...NOTES_COMMAND];
  await cli(["catalog", "import", "--mcp", ...server], gate.instance.storage);
  await limitTo("1/h");
  await gate.agent.decide(LIST);
  const env = { COUNTERSIGN_URL: gate.instance.url, COUNTERSIGN_API_KEY: gate.agent.apiKey };
  const advice = /limited to 1 request per hour\. Try again in \d+ s/;

  const input = JSON.stringify({ cwd: "/srv", tool_name: "Bash", tool_input: { command: "ls" } });
  expect(JSON.parse((await cli(["hook", "claude-code"], { env, input })).stdout).hookSpecificOutput).toMatchObject({
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringMatching(advice),
  });
  const result = await (await connectThroughProxy("2025", server, env)).call("tidy");
  expect([result.isError, textOf(result)]).toEqual([true, expect.stringMatching(advice)]);
});

test("a limit removed in the database is found", async () => {
  await limitTo("1/d");
  const move = (from, to) => gate.instance.tamper("UPDATE rate_limits SET agent = $2 WHERE agent = $1", from, to);
  await move(gate.agent.name, "elsewhere");
  await expect(gate.instance.addAgent()).rejects.toMatchObject({ code: "log_compromised" });
  await move("elsewhere", gate.agent.name);
});
