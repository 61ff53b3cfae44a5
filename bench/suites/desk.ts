import { get } from "node:http";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { type ApprovalBody, MAX_PENDING_PER_AGENT, VOTE_PATH } from "@/lib/contracts/approvals";
import type { DecisionBody } from "@/lib/contracts/decisions";
import { exchange } from "@/lib/sdk/exchange";
import type { Gate } from "@/lib/server/gate";
import { OPERATOR } from "@/lib/server/services/actor";
import { addAgent } from "@/lib/server/services/agents/add-agent";
import { authenticateAgent } from "@/lib/server/services/agents/authenticate";
import { decide } from "@/lib/server/services/decisions/decide";
import { addUser } from "@/lib/server/services/people/add-user";
import { install, startCountersign } from "../countersign";
import { isInstalled, median, printTable, Scope, timeCalls } from "../measure";
import { signIn } from "../sign-in";

const LOADS = [
  { pending: 100, consoles: 1 },
  { pending: Number(process.env.BENCH_PENDING ?? 10_000), consoles: 200 },
];
const ROUNDS = 30;
const WARM_UP = 10;
/** Long enough for what one step set off to be over before the next is timed. */
const PAUSE_MS = 100;
const REVIEWER = { email: "reviewer@example.com", password: "a long benchmark password" };
const SETUP = {
  catalogs: [{ agent: "bench", capabilities: [{ name: "read" }, { name: "ban" }, { name: "wait" }] }],
  rules: [
    { match: { capability: "bench.read" }, effect: "allow" },
    { match: { capability: "bench.ban" }, effect: "require_approval" },
    { match: { capability: "bench.wait" }, effect: "require_approval", approval: { ttl: 3600 } },
  ],
};

async function fillQueue(gate: Gate, pending: number): Promise<void> {
  await addUser(gate, OPERATOR, { ...REVIEWER, roles: ["reviewer"], groups: [] });
  for (let first = 0; first < pending; first += MAX_PENDING_PER_AGENT) {
    const agent = await authenticateAgent(gate, (await addAgent(gate, OPERATOR, { name: `agent-${first}` })).apiKey);
    const ask = (_: unknown, at: number): Promise<unknown> =>
      decide(gate, agent, { capability: "bench.wait", args: { id: first + at } });
    await Promise.all(Array.from({ length: MAX_PENDING_PER_AGENT }, ask));
  }
  await gate.db.$executeRaw`ANALYZE`;
}

/** Opens live streams. The function returned resolves once every one of them has been sent `text`. */
async function openConsoles(
  scope: Scope,
  origin: string,
  cookie: string,
  count: number,
): Promise<(text: string) => Promise<void>> {
  let hear: (line: string) => void = () => {};
  const allHear = (text: string): Promise<void> =>
    new Promise((resolve) => {
      let remaining = count;
      hear = (line) => void (line.includes(text) && --remaining === 0 && resolve());
    });
  const connected = allHear("resync");
  for (let opened = 0; opened < count; opened++) {
    const request = get(`${origin}/live`, { headers: { cookie }, agent: false }, (input) => {
      createInterface({ input })
        .on("line", (line) => hear(line))
        .on("error", () => {});
    });
    scope.defer(() => request.on("error", () => {}).destroy());
  }
  await connected;
  return allHear;
}

/** The longest that the open queue went without drawing a frame while `work` ran. */
async function worstFrame(page: Page, work: () => Promise<unknown>): Promise<number> {
  await page.evaluate(`window.worst = 0; window.last = performance.now();
    (function frame() { worst = Math.max(worst, performance.now() - last); last = performance.now(); requestAnimationFrame(frame); })()`);
  await work();
  return page.evaluate("worst");
}

async function measure(scope: Scope, { pending, consoles }: (typeof LOADS)[number]): Promise<Record<string, number>> {
  const installation = await install(scope, "PostgreSQL", SETUP, (gate) => fillQueue(gate, pending));
  const { origin, url, headers } = await startCountersign(scope, installation);
  const { page, cookie } = await signIn(scope, origin, REVIEWER);
  await page.goto("about:blank");
  const allHear = await openConsoles(scope, origin, cookie, consoles);
  async function call(to: string, sent: Record<string, string>, body?: unknown): Promise<string> {
    const request = body ? { method: "POST" as const, body: JSON.stringify(body) } : { method: "GET" as const };
    const { status, text } = await exchange({ url: to, headers: sent, timeoutMs: 60_000, ...request });
    if (status !== 200) throw new Error(`${to} answered ${status}.`);
    return text;
  }
  const ask = async (capability: string, ip: string): Promise<DecisionBody> =>
    JSON.parse(await call(url, headers, { capability, args: { ip } }));

  const times: [number[], number[], number[]] = [[], [], []];
  const timed = async (series: number[], work: () => Promise<unknown>): Promise<unknown> =>
    sleep(PAUSE_MS).then(async () => series.push(await timeCalls(1, work)));
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    const ip = `10.0.${round}.1`;
    let asking!: Promise<DecisionBody>;
    await timed(times[0], () => ask("bench.read", ip));
    await timed(times[1], () => Promise.all([allHear(ip), (asking = ask("bench.ban", ip))]));
    const { id, intention_hash: intentionHash } = (await asking).approval!;
    const waiting = call(`${origin}/api/v1/approvals/${id}?wait=30`, headers);
    let voting!: Promise<string>;
    await timed(times[2], () => {
      voting = call(origin + VOTE_PATH, { cookie, origin }, { id, intentionHash, verdict: "approve" });
      return waiting;
    });
    await voting;
    if ((JSON.parse(await waiting) as ApprovalBody).state !== "approved") throw new Error("The vote did not count.");
  }
  const [decision, pushed, voted] = times.map((series) => median(series.slice(WARM_UP))) as [number, number, number];

  const load = await timeCalls(9, () => call(`${origin}/approvals`, { cookie }));
  await page.goto(`${origin}/approvals`);
  await sleep(2000);
  const frame = await worstFrame(page, async () => {
    for (let count = 0; count < 50; count++) await ask("bench.ban", "10.1.0.1").then(() => sleep(20));
    await page.getByText("50 like requests · bench.ban").waitFor();
  });
  return {
    Pending: pending,
    Consoles: consoles,
    "Decision, ms": decision,
    "Request to the last console, ×": pushed / decision,
    "Vote to the agent, ×": voted / decision,
    "Queue page, ms": load,
    "Worst frame in a burst, ms": frame,
  };
}

export async function desk(): Promise<void> {
  if (!isInstalled("pg_config")) return;
  const rows = [];
  for (const load of LOADS) rows.push(await Scope.run((scope) => measure(scope, load)));
  printTable("The review desk on PostgreSQL. × is a multiple of one decision's round trip", rows);
}
