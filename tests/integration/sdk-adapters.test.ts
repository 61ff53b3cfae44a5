import { fakeModel } from "@langchain/core/testing";
import * as agents from "@openai/agents";
import { assistantMessage, functionCall, modelResponse, ScriptedModel } from "@openai/agents/testing";
import * as ai from "ai";
import { MockLanguageModelV4 } from "ai/test";
import * as langchain from "langchain";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { guardTools } from "@/lib/sdk/adapters/ai";
import { countersignMiddleware } from "@/lib/sdk/adapters/langchain";
import { guardExecute } from "@/lib/sdk/adapters/openai-agents";
import { useGate } from "../support/sdk";

agents.setTracingDisabled(true);
for (const name of ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"]) {
  vi.stubEnv(name, undefined);
}

const gate = useGate();
const ARGS = { ip: "203.0.113.9" };
const schema = z.object({ ip: z.string() });

/** A model that calls the tool `name` once, and then ends. */
function createAiModel(name) {
  const usage = { inputTokens: {}, outputTokens: {} };
  const turns = [
    [{ type: "tool-call", toolCallId: "call-1", toolName: name, input: JSON.stringify(ARGS) }, "tool-calls"],
    [{ type: "text", text: "Done." }, "stop"],
  ].map(([part, unified]) => ({ content: [part], finishReason: { unified }, usage, warnings: [] }));
  return new MockLanguageModelV4({ doGenerate: async () => turns.shift() });
}

// Each has its model call the tool once, and resolves to what the model is then shown.
const FRAMEWORKS = {
  async "Vercel AI SDK"(name, execute, options, abortSignal) {
    const model = createAiModel(name);
    const tools = guardTools("fw", { [name]: ai.tool({ inputSchema: schema, execute }) }, options);
    await ai.generateText({ model, tools, prompt: "Go.", stopWhen: ai.stepCountIs(2), abortSignal });
    return JSON.stringify(model.doGenerateCalls[1].prompt.at(-1));
  },
  async "OpenAI Agents"(name, execute, options, signal, settings = {}) {
    const model = new ScriptedModel([
      modelResponse([functionCall(name, ARGS, { callId: "call-1" })]),
      modelResponse([assistantMessage("Done.")]),
    ]);
    const guarded = guardExecute(`fw.${name}`, execute, options);
    const tools = [agents.tool({ name, description: name, parameters: schema, execute: guarded, ...settings })];
    await agents.run(new agents.Agent({ name: "Operator", model, tools }), "Go.", { signal });
    return JSON.stringify(model.lastCall.request.input.at(-1));
  },
  async LangChain(name, execute, options, signal, others = []) {
    const model = fakeModel()
      .respondWithTools([{ name, args: ARGS }])
      .respond(new langchain.AIMessage("Done."));
    const tools = [langchain.tool(execute, { name, description: name, schema })];
    const agent = langchain.createAgent({
      model,
      tools,
      middleware: [...others, countersignMiddleware("fw", options)],
    });
    await agent.invoke({ messages: [{ role: "user", content: "Go." }] }, { signal });
    return model.calls[1].messages.at(-1).content;
  },
};

describe.each(Object.entries(FRAMEWORKS))("%s", (_, converse) => {
  const run = (name, execute, options = {}, signal = undefined) =>
    converse(name, execute, { client: gate.client, ...options }, signal);

  it("runs an approved call once, after the approval", async () => {
    const execute = vi.fn(({ ip }) => `banned ${ip}`);
    const { pending, onPending } = gate.watch();
    const shown = run("ban", execute, { onPending });
    const approval = await pending;
    expect(JSON.parse(approval.canonical_intention)).toMatchObject({ capability: "fw.ban", args: ARGS });
    expect(execute).not.toHaveBeenCalled();
    await gate.approve(approval);
    expect(await shown).toContain("banned 203.0.113.9");
    expect(execute).toHaveBeenCalledOnce();
    expect(await gate.logged("outcome")).toMatchObject([{ status: "succeeded" }]);
  });

  it("tells the model why a call was blocked or rejected", async () => {
    const execute = vi.fn();
    expect(await run("wipe", execute)).toContain("Never wipe.");
    const onPending = (approval) => gate.reject(approval, "That is our office.");
    expect(await run("ban", execute, { onPending })).toContain("That is our office.");
    expect(execute).not.toHaveBeenCalled();
  });

  it("surfaces a warning", async () => {
    const onWarn = vi.fn();
    expect(await run("reload", () => "reloaded", { onWarn })).toContain("reloaded");
    expect(onWarn).toHaveBeenCalledWith({ capability: "fw.reload", reason: "Reloading drops connections." });
  });

  it("logs a tool's failure", async () => {
    await run("list", () => Promise.reject(new Error("no route"))).catch(() => {});
    expect(await gate.logged("outcome")).toMatchObject([{ status: "failed" }]);
  });

  it("withdraws the approval when the run is aborted", async () => {
    const stop = new AbortController();
    const execute = vi.fn();
    const { pending, onPending } = gate.watch();
    const ended = run("ban", execute, { onPending }, stop.signal).catch(() => {});
    const { id } = await pending;
    stop.abort();
    await ended;
    expect((await gate.agent.approval(id, 10)).body.state).toBe("cancelled");
    expect(execute).not.toHaveBeenCalled();
  });
});

describe("LangChain's handling of a tool that throws", () => {
  const converse = (execute, others) =>
    FRAMEWORKS.LangChain("list", execute, { client: gate.client }, undefined, others);
  const failing = () => Promise.reject(new Error("no route"));

  it("ends the run, unless a middleware tells the model", async () => {
    await expect(converse(failing, [])).rejects.toThrow("no route");
    const telling = langchain.toolErrorMiddleware({ onError: () => "It failed." });
    expect(await converse(failing, [telling])).toBe("It failed.");
  });

  it("has each retry decided anew", async () => {
    const execute = vi.fn(() => "listed").mockImplementationOnce(failing);
    expect(await converse(execute, [langchain.toolRetryMiddleware({ initialDelayMs: 0 })])).toBe("listed");
    const outcomes = await gate.logged("outcome");
    expect(outcomes.map(({ status }) => status).sort()).toEqual(["failed", "succeeded"]);
    expect(outcomes[0].decision_id).not.toBe(outcomes[1].decision_id);
  });
});

describe("OpenAI Agents' tool settings", () => {
  const converse = (name, execute, options, settings) =>
    FRAMEWORKS["OpenAI Agents"](name, execute, { client: gate.client, ...options }, undefined, settings);

  it("withdraws the approval when the tool times out", async () => {
    const execute = vi.fn();
    const { pending, onPending } = gate.watch();
    expect(await converse("ban", execute, { onPending }, { timeoutMs: 1000 })).toContain("timed out");
    expect((await gate.agent.approval((await pending).id, 10)).body.state).toBe("cancelled");
    expect(execute).not.toHaveBeenCalled();
  });

  it("tells the model of a refusal through errorFunction when there is an output schema", async () => {
    const execute = vi.fn();
    const outputSchema = z.object({ note: z.string() });
    await expect(converse("wipe", execute, {}, { outputSchema })).rejects.toThrow("Invalid output");
    const wipe = gate.client.guard("fw.wipe", execute);
    const errorFunction = (_, error) => ({ note: error.message });
    const settings = { outputSchema, errorFunction, execute: (args) => wipe(args) };
    expect(await converse("wipe", execute, {}, settings)).toContain("Never wipe.");
    expect(execute).not.toHaveBeenCalled();
  });
});

describe("Vercel AI SDK's other kinds of tool", () => {
  async function* progress() {
    yield "working";
    yield "finished";
  }

  it.each([progress, () => progress()])("gates a streaming tool", async (execute) => {
    const converse = (name) => FRAMEWORKS["Vercel AI SDK"](name, execute, { client: gate.client });
    expect(await converse("list")).toContain("finished");
    expect(await converse("wipe")).toContain("Never wipe.");
    expect(await gate.logged("outcome")).toMatchObject([{ status: "succeeded" }]);
  });

  it.each([
    ["list", "reload", "reloaded", 1],
    ["list", "wipe", "Never wipe.", 0],
    ["wipe", "reload", "Never wipe.", 0],
  ])("gates the caller %s and the tool %s that it calls", async (callerName, calleeName, expected, callCount) => {
    const execute = vi.fn(() => "reloaded");
    const createTool = (run) => ai.tool({ inputSchema: schema, execute: run });
    const caller = ai.experimental_toolCaller(
      createTool(() => "unbound"),
      {
        type: "local",
        bind: (callees) => createTool((input, call) => callees[calleeName].execute(input, call)),
      },
    );
    const tools = guardTools(
      "fw",
      { [callerName]: caller, [calleeName]: createTool(execute) },
      { client: gate.client },
    );
    const model = createAiModel(callerName);
    const experimental_toolCallers = { [calleeName]: [callerName] };
    await ai.generateText({ model, tools, experimental_toolCallers, prompt: "Go.", stopWhen: ai.stepCountIs(2) });
    expect(JSON.stringify(model.doGenerateCalls[1].prompt.at(-1))).toContain(expected);
    expect(execute).toHaveBeenCalledTimes(callCount);
  });

  it("refuses a tool that runs elsewhere", () => {
    expect(() => guardTools("fw", { ban: ai.tool({ inputSchema: schema }) })).toThrow(/ban has no execute/);
  });
});
