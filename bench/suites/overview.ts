import { PERIODS } from "@/lib/contracts/overview";
import { readSettings } from "@/lib/server/config";
import { openGate } from "@/lib/server/gate";
import { tallyDecisions } from "@/lib/server/services/hits/tally";
import { addAuditor, AUDITOR } from "../auditor";
import { startCountersign } from "../countersign";
import { filledInstallation } from "../fill";
import { median, printTable, Scope, timeCalls } from "../measure";
import { signIn } from "../sign-in";
import { makeWorkload } from "../workload";

const ROUNDS = 21;

type Load = (period: string) => Promise<void>;

async function startSite(scope: Scope, size: number): Promise<Load> {
  const env = { ...(await filledInstallation(scope, size, makeWorkload(50))), COUNTERSIGN_CHECK_EVERY: "never" };
  const gate = await openGate(readSettings(env), "http://localhost");
  try {
    await addAuditor(gate);
    // A running server keeps up with this as the log grows.
    await tallyDecisions(gate);
  } finally {
    await gate.close();
  }
  const { origin } = await startCountersign(scope, { storage: "embedded", env, apiKey: "" });
  const { cookie } = await Scope.run((visit) => signIn(visit, origin, AUDITOR));
  const headers = { cookie };
  return async (period) => {
    const html = await (await fetch(`${origin}/overview?period=${period}`, { headers })).text();
    if (!html.includes("Busiest agents") || html.includes("Still counting")) {
      throw new Error(`The overview of ${period} does not show the log. A kept one may be older than that.`);
    }
  };
}

/** The two sizes take turns, so that a busy moment on the machine slows both. */
export async function overview(scope: Scope): Promise<void> {
  const sites = [await startSite(scope, 10_000), await startSite(scope, 1_000_000)];
  const rows = [];
  for (const [period, { label }] of Object.entries(PERIODS)) {
    const times = sites.map((): number[] => []);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [at, load] of sites.entries()) times[at]!.push(await timeCalls(1, () => load(period)));
    }
    const [small, large] = times.map(median) as [number, number];
    rows.push({ Period: label, "10,000 entries (ms)": small, "1,000,000 entries (ms)": large, Ratio: large / small });
  }
  printTable("The overview page, whole, from the embedded database", rows);
}
