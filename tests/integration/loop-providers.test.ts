import http from "node:http";
import { expect, it, onTestFinished } from "vitest";
import { startInstance } from "../support/instance";
import { ADDRESS, coordinator, DONE, LIST, LOOP_CATALOG, LOOP_POLICY, useLoop } from "../support/loop";
import { startReceiver } from "../support/receivers";
import { createStorage } from "../support/storage";
import { OPERATOR } from "@/lib/server/services/actor";
import { addExecutor } from "@/lib/server/services/loop-settings/executors";

const loop = useLoop();

const REFUSAL =
  "Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.";
const REASONING = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "opaque" };
const CALL = { type: "function_call", call_id: "call_1", name: "fw__ban", arguments: '{"ip":"IP_ADDRESS_1"}' };
const SUMMARY = {
  type: "message",
  role: "assistant",
  content: [{ type: "output_text", text: "Banned IP_ADDRESS_1." }],
};

it("continues on the Responses API if the model refuses tools elsewhere, also after a suspension", async () => {
  const provider = await startReceiver();
  onTestFinished(() => provider.stop());
  provider.answer = (response) => {
    const { input } = provider.posts.at(-1).json;
    response.writeHead(input ? 200 : 400, { "content-type": "application/json" });
    if (!input) return response.end(JSON.stringify({ error: { message: REFUSAL, param: "reasoning_effort" } }));
    const output = input.at(-1).type === "function_call_output" ? [SUMMARY] : [REASONING, { ...CALL, id: "fc_1" }];
    response.end(JSON.stringify({ object: "response", status: "completed", error: null, output }));
  };
  const storage = await createStorage();
  Object.assign(storage.env, {
    COUNTERSIGN_LLM_URL: new URL("/v1", provider.url).href,
    COUNTERSIGN_LLM_MODEL: "gpt-5.6",
  });
  const instance = await startInstance({ storage, ownsStorage: true });
  onTestFinished(() => instance.stop());
  await instance.importCatalog(LOOP_CATALOG);
  await instance.publish(LOOP_POLICY);
  await addExecutor(instance.gate, OPERATOR, { namespace: "fw", kind: "http", url: loop.tool.url });
  const agent = coordinator(await instance.addAgent());

  const suspended = await agent.execute();
  const reviewer = await instance.addUser("reviewer@example.com");
  await instance.approve(reviewer, { id: suspended.approval_id, intention_hash: suspended.intention_hash });
  expect(await agent.resume(suspended)).toMatchObject({ status: "completed", summary: `Banned ${ADDRESS}.` });

  expect(loop.tool.posts.map(({ json }) => json.args)).toEqual([{ ip: ADDRESS }]);
  const [chat, first, second, ...others] = provider.posts.map(({ json }) => json);
  expect([chat.messages.length, others]).toEqual([2, []]);
  expect(first).toMatchObject({ model: "gpt-5.6", store: false, include: ["reasoning.encrypted_content"] });
  expect(first.tools).toContainEqual(expect.objectContaining({ type: "function", name: "fw__ban", strict: false }));
  expect(second.input.slice(2)).toEqual([
    REASONING,
    CALL,
    { type: "function_call_output", call_id: "call_1", output: expect.stringContaining('"ok":true') },
  ]);
  expect(JSON.stringify(provider.posts.map(({ json }) => json))).not.toContain(ADDRESS);
});

it("calls the model and the executor directly when Node is set to use a proxy", async () => {
  const proxy = await startReceiver();
  onTestFinished(() => proxy.stop());
  const { port } = new URL(loop.instance.url);
  // This is what NODE_USE_ENV_PROXY does at start-up. Only the test's own requests to the server are exempt.
  onTestFinished(http.setGlobalProxyFromEnv({ HTTP_PROXY: new URL(proxy.url).origin, NO_PROXY: `localhost:${port}` }));
  loop.model.script = [LIST, DONE];
  expect(await loop.agent.execute()).toMatchObject({ status: "completed" });
  expect([proxy.posts.length, loop.model.requests.length, loop.ran()]).toEqual([0, 2, ["fw.list"]]);
});
