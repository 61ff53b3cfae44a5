import type { SearchEvent } from "@/lib/contracts/audit";
import type { EntryOf } from "@/lib/evidence/entries";
import { readSettings } from "@/lib/server/config";
import { type Gate, openGate } from "@/lib/server/gate";
import { proveEntries } from "@/lib/server/log/entries";
import { searchLog } from "@/lib/server/log/search";
import { OPERATOR } from "@/lib/server/services/actor";
import { addAgentKey } from "@/lib/server/services/agents/agent-keys";
import { addFeedToken } from "@/lib/server/services/feed/tokens";
import { tallyDecisions } from "@/lib/server/services/hits/tally";
import { addAuditor, AUDITOR } from "../auditor";
import { startCountersign } from "../countersign";
import { filledInstallation } from "../fill";
import { median, printTable, Scope, timeCalls } from "../measure";
import { signIn } from "../sign-in";
import { makeWorkload } from "../workload";

const SIZES = [10_000, 1_000_000];
const ROUNDS = 11;

interface Site {
  origin: string;
  headers: Record<string, string>;
  paths: Record<string, string>;
  decide(): Promise<unknown>;
}

/** Each case is built around a decision in the middle of the log, and gives as many rows at either size. */
async function pathsIn({ log }: Gate): Promise<Site["paths"]> {
  const view = await log.view();
  const middle = { before: view.head.size >> 1, order: "newest", limit: 1 } as const;
  const [sample] = await proveEntries(view, await searchLog(view.db, { outcome: "allow" }, middle));
  const { index } = sample!;
  const { at, capability, record } = sample!.entry as EntryOf<"decision">;
  const day = at.slice(0, 10);
  return {
    "Newest page": "/audit",
    "A page in the middle": `/audit?before=${index}`,
    "Oldest page": "/audit?after=-1",
    "Entry page": `/audit/${index}`,
    "Entry type": "/audit?type=decision",
    "A rare entry type": "/audit?type=policy_published",
    "Two rare entry types": "/audit?type=policy_published&type=catalog_imported",
    Outcome: "/audit?outcome=warn",
    "An outcome never seen": "/audit?outcome=require_approval",
    "The oldest agent": "/audit?agent=agent-0",
    Capability: `/audit?capability=${capability}`,
    Rule: `/audit?rule=${record.matched_rule_ids[0]}`,
    Person: `/audit?person=${AUDITOR.email}&type=user_added`,
    Correlation: "/audit?correlation=tenth",
    "A trace never seen": `/audit?trace=${"1".repeat(32)}`,
    "Intention hash": `/audit?digest=${record.inputs_digest}`,
    "Decision id": `/audit?decision=${record.decision_id}`,
    "Up to a time": `/audit?to=${at}`,
    "From a time, oldest first": `/audit?from=${at}&after=-1`,
    "Agent and outcome": "/audit?agent=agent-0&outcome=block",
    "Outcome and period": `/audit?outcome=allow&to=${at}`,
    "Capability and outcome": `/audit?capability=${capability}&outcome=allow`,
    "Capability and an outcome it never had": `/audit?capability=${capability}&outcome=require_approval`,
    "Rule and an outcome it never gives": `/audit?rule=${record.matched_rule_ids[0]}&outcome=block`,
    Report: `/audit/report?from=${day}&to=${day}`,
    "Consistency proof": `/audit/consistency?size=${index}`,
    "Feed, 1,000 entries": `/api/feed?cursor=${index}`,
  };
}

async function prepare(env: Record<string, string>): Promise<Pick<Site, "paths"> & Record<"token" | "apiKey", string>> {
  const gate = await openGate(readSettings(env), "http://localhost");
  try {
    await addAuditor(gate);
    // A running server keeps up with both as the log grows.
    await tallyDecisions(gate);
    await gate.db.$executeRaw`ANALYZE`;
    const { apiKey } = await addAgentKey(gate, OPERATOR, { name: "agent-9" });
    return { apiKey, paths: await pathsIn(gate), ...(await addFeedToken(gate, OPERATOR, { name: "bench" })) };
  } finally {
    await gate.close();
  }
}

async function startSite(scope: Scope, size: number): Promise<Site> {
  const env = await filledInstallation(scope, size, makeWorkload(50));
  const prepared = await prepare(env);
  const settings = { ...env, COUNTERSIGN_CHECK_EVERY: "never" };
  const { origin, ...api } = await startCountersign(scope, {
    storage: "embedded",
    env: settings,
    apiKey: prepared.apiKey,
  });
  const { cookie } = await Scope.run((visit) => signIn(visit, origin, AUDITOR));
  const headers = { cookie, authorization: `Bearer ${prepared.token}` };
  const request = { method: "POST", headers: api.headers, body: api.body(makeWorkload(50).requests[0]!) };
  const decide = async (): Promise<unknown> => {
    const response = await fetch(api.url, request);
    if (!response.ok) throw new Error(`A decision was refused, with status ${response.status}.`);
    return response.json();
  };
  return { origin, headers, paths: prepared.paths, decide };
}

async function load({ origin, headers, paths }: Site, name: string): Promise<void> {
  const response = await fetch(origin + paths[name], { headers, redirect: "manual" });
  const text = await response.text();
  if (response.status !== 200 || /Nothing was searched|cannot be trusted/.test(text)) {
    throw new Error(`${paths[name]} was refused, with status ${response.status}.`);
  }
}

/** Searches every intention for a value that none has, while an agent asks for one decision after another. */
async function searchUnderLoad({ origin, headers, decide }: Site): Promise<Record<string, number>> {
  const idle = await timeCalls(200, decide);
  const start = performance.now();
  const body = JSON.stringify({ filter: {}, value: "nowhere" });
  let lines: string | undefined;
  void fetch(`${origin}/audit/search`, { method: "POST", headers, body }).then(
    async (answer) => (lines = await answer.text()),
  );
  const times = [];
  while (lines === undefined) times.push(await timeCalls(1, decide));
  return {
    Searched: (JSON.parse(lines.trimEnd().split("\n").at(-1)!) as SearchEvent).searched,
    Seconds: (performance.now() - start) / 1000,
    "Decision when idle, ms": idle,
    "During the search, ms": median(times),
    "Slowest, ms": times.reduce((slowest, time) => Math.max(slowest, time)),
  };
}

/** Whole pages from the built server on the embedded database. The sizes take turns, so that noise hits both. */
export async function audit(scope: Scope): Promise<void> {
  const sites: Site[] = [];
  for (const size of SIZES) sites.push(await startSite(scope, size));
  const rows = [];
  for (const name of Object.keys(sites[0]!.paths)) {
    const times = sites.map((): number[] => []);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [at, site] of sites.entries()) times[at]!.push(await timeCalls(1, () => load(site, name)));
    }
    const [small, large] = times.map(median) as [number, number];
    rows.push({ Case: name, "10,000 entries, ms": small, "1,000,000 entries, ms": large, Ratio: large / small });
  }
  printTable("Audit pages", rows);
  const searches = [];
  for (const site of sites) searches.push(await searchUnderLoad(site));
  printTable("Searching argument values", searches);
}
