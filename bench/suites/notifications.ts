import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { readSettings } from "@/lib/server/config";
import { serve } from "@/lib/server/serve";
import { OPERATOR } from "@/lib/server/services/actor";
import { addAgent } from "@/lib/server/services/agents/add-agent";
import { authenticateAgent } from "@/lib/server/services/agents/authenticate";
import { decide } from "@/lib/server/services/decisions/decide";
import { saveDestination } from "@/lib/server/services/notifications/save-destination";
import { install } from "../countersign";
import { median, printTable, Scope, timeCalls } from "../measure";

const ROUNDS = 90;
const ARRIVALS = 5;
const SETUP = {
  catalogs: [{ agent: "bench", capabilities: [{ name: "read" }, { name: "ban" }] }],
  rules: [
    { match: { capability: "bench.read" }, effect: "allow" },
    { match: { capability: "bench.ban" }, effect: "require_approval" },
  ],
};

async function measure(scope: Scope, destinations: number): Promise<Record<string, number | undefined>> {
  let messages = 0;
  const receiver = createServer((_, response) => (messages++, response.end()));
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  scope.defer(() => receiver.close());
  const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/`;
  const { env } = await install(scope, "embedded", SETUP);
  const { gate, stop } = await serve(readSettings(env), { host: "127.0.0.1", port: 0, withConsole: false });
  scope.defer(stop);

  async function timeDecisions(name: string, capability: string, rounds: number): Promise<number> {
    const agent = await authenticateAgent(gate, (await addAgent(gate, OPERATOR, { name })).apiKey);
    return timeCalls(rounds, () => decide(gate, agent, { capability, args: {} }));
  }
  await timeDecisions("warm-up", "bench.ban", ROUNDS);
  for (let count = 0; count < destinations; count++) {
    await saveDestination(gate, OPERATOR, { name: `to-${count}`, channel: "slack", url, quietSeconds: 1 });
  }

  const arrivals = [];
  const lone = await authenticateAgent(gate, (await addAgent(gate, OPERATOR, { name: "lone" })).apiKey);
  for (let round = 0; round < ARRIVALS && destinations > 0; round++) {
    const ask = (): Promise<unknown> => decide(gate, lone, { capability: "bench.ban", args: {} });
    arrivals.push(await timeCalls(1, () => Promise.all([once(receiver, "request"), ask()])));
    await sleep(2500);
  }
  messages = 0;
  const request = await timeDecisions("burst", "bench.ban", ROUNDS);
  const allow = await timeDecisions("reader", "bench.read", ROUNDS);
  await sleep(2500);
  return {
    Destinations: destinations,
    "allow, ms": allow,
    "require_approval, ms": request,
    "First message ÷ require_approval": destinations > 0 ? median(arrivals) / request : undefined,
    [`Messages each for ${ROUNDS} requests`]: destinations > 0 ? messages / destinations : undefined,
  };
}

export async function notifications(): Promise<void> {
  const rows = [];
  for (const destinations of [0, 1, 100]) rows.push(await Scope.run((scope) => measure(scope, destinations)));
  printTable("Notifications, on the embedded database, with a quiet time of one second", rows);
}
