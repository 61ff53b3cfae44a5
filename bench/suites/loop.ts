import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { startScriptedModel } from "@/examples/demo/scripted-model";
import { exchange } from "@/lib/sdk/exchange";
import { OPERATOR } from "@/lib/server/services/actor";
import { addExecutor } from "@/lib/server/services/loop-settings/executors";
import { install, startCountersign, type Storage, storages } from "../countersign";
import { median, printTable, Scope, timeCalls } from "../measure";

const STEPS = 9;
const WARM_UP_ROUNDS = 20;
const ROUNDS = 40;
const CALL = { capability: "bench.tool0", args: { ip: "203.0.113.9" } };
const SCHEMA = { type: "object", properties: { ip: { type: "string", format: "ipv4" } } };

async function post(url: string, body: string, headers: Record<string, string> = {}): Promise<Record<string, unknown>> {
  return JSON.parse((await exchange({ url, method: "POST", headers, body, timeoutMs: 10_000 })).text);
}

async function startTool(scope: Scope): Promise<string> {
  const result = JSON.stringify({ seen: "203.0.113.9", peer: "198.51.100.7", count: 3 });
  const server = createServer((request, response) => request.resume().on("end", () => response.end(result)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  scope.defer(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

/**
 * A step is the difference between a run of nine steps and a run of none, over nine. Its own cost leaves out what
 * the same requests take when sent straight to the model and the tool. The ways take turns.
 */
async function measure(scope: Scope, storage: Storage, tools: number): Promise<Record<string, string | number>> {
  const model = await startScriptedModel(({ request, results }) =>
    results.length < parseInt(request, 10) ? { call: CALL.capability, args: { ip: "IP_ADDRESS_1" } } : { say: "Done." },
  );
  scope.defer(model.stop);
  const toolUrl = await startTool(scope);
  const capabilities = Array.from({ length: tools }, (_, at) => ({ name: `tool${at}`, schema: SCHEMA }));
  const setup = {
    catalogs: [{ agent: "bench", capabilities }],
    rules: [{ match: { capability: "bench.*" }, effect: "allow" }],
  };
  const installation = await install(scope, storage, setup, async (gate) => {
    await addExecutor(gate, OPERATOR, { namespace: "bench", kind: "http", url: toolUrl });
  });
  const { origin, url, headers } = await startCountersign(scope, {
    ...installation,
    env: { ...installation.env, ...model.env },
  });

  async function run(steps: number): Promise<void> {
    const request = JSON.stringify({ request: `${steps} steps about ${CALL.args.ip}` });
    const answer = await post(`${origin}/api/v1/coordinator/execute`, request, headers);
    if (answer.status !== "completed" || (answer.results as unknown[]).length !== steps) {
      throw new Error(`The run went wrong: ${JSON.stringify(answer)}`);
    }
  }
  async function decide(): Promise<void> {
    if ((await post(url, JSON.stringify(CALL), headers)).decision !== "allow") throw new Error("Not allowed.");
  }
  const rounds: Record<"decision" | "step" | "own", number>[] = [];
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    const step = (-(await timeCalls(1, () => run(0))) + (await timeCalls(1, () => run(STEPS)))) / STEPS;
    const prompts = model.requests.splice(0).slice(-STEPS);
    const outside = await timeCalls(STEPS, async (at) => {
      await post(`${model.env.COUNTERSIGN_LLM_URL}/chat/completions`, prompts[at]!.body);
      await post(toolUrl, JSON.stringify(CALL));
    });
    const decision = await timeCalls(STEPS, decide);
    if (round >= 0) rounds.push({ decision, step, own: step - outside });
  }
  const of = (way: keyof (typeof rounds)[number]): number => median(rounds.map((each) => each[way]));
  return {
    Storage: storage,
    Tools: tools,
    "Decision ms": of("decision"),
    "Step ms": of("step"),
    "Own ms": of("own"),
    "Own × decision": of("own") / of("decision"),
  };
}

export async function loop(): Promise<void> {
  const rows = [];
  for (const storage of storages()) {
    for (const tools of [8, 128]) rows.push(await Scope.run((scope) => measure(scope, storage, tools)));
  }
  printTable("A step of the gated loop beside a decision's round trip", rows);
}
