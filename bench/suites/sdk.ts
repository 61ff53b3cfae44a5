import { Countersign } from "@/lib/sdk";
import { exchange } from "@/lib/sdk/exchange";
import { install, startCountersign, type Storage, storages } from "../countersign";
import { median, printTable, Scope, timeCalls } from "../measure";

const CAPABILITY = "bench.read";
const SETUP = {
  catalogs: [{ agent: "bench", capabilities: [{ name: "read" }] }],
  rules: [{ match: { capability: CAPABILITY }, effect: "allow" }],
};
const SIZES = {
  small: { id: 7 },
  "100 kB": { rows: Array.from({ length: 2000 }, (_, id) => ({ id, text: "x".repeat(29) })) },
};
const ROUNDS = 5;
const CALLS = 40;

/** What a guarded call costs beside a bare decision. The ways take turns, so that a busy moment hits them alike. */
async function measure(scope: Scope, storage: Storage): Promise<Record<string, string | number>[]> {
  const installation = await install(scope, storage, SETUP);
  const { origin, url, headers } = await startCountersign(scope, installation);
  const client = new Countersign({ url: origin, apiKey: installation.apiKey });
  const guarded = client.guard(CAPABILITY, () => {});
  const rows = [];
  for (const [size, args] of Object.entries(SIZES)) {
    async function decide(): Promise<void> {
      const body = JSON.stringify({ capability: CAPABILITY, args });
      const { text } = await exchange({ url, method: "POST", headers, body, timeoutMs: 10_000 });
      if (JSON.parse(text).decision !== "allow") throw new Error(`Not allowed: ${text}`);
    }
    // An agent thinks between its calls, which is when the outcome report is delivered.
    async function apart(call: () => Promise<void>): Promise<number> {
      const times = [];
      for (let count = 0; count < CALLS; count++) {
        await client.flush();
        times.push(await timeCalls(1, call));
      }
      return median(times);
    }
    async function backToBack(call: () => Promise<void>): Promise<number> {
      const all = async (): Promise<void> => void (await timeCalls(CALLS, call).then(() => client.flush()));
      return (await timeCalls(1, all)) / CALLS;
    }
    for (const [calls, time] of Object.entries({ apart, "back to back, reports included": backToBack })) {
      const rounds = [];
      for (let round = 0; round < ROUNDS; round++) rounds.push([await time(decide), await time(() => guarded(args))]);
      const [bare, sdk] = [median(rounds.map(([ms]) => ms!)), median(rounds.map(([, ms]) => ms!))];
      rows.push({
        Storage: storage,
        Arguments: size,
        Calls: calls,
        "Decision ms": bare,
        "Guarded ms": sdk,
        "× decision": sdk / bare,
      });
    }
  }
  return rows;
}

export async function sdk(): Promise<void> {
  const rows = [];
  for (const storage of storages()) rows.push(...(await Scope.run((scope) => measure(scope, storage))));
  printTable("A guarded call beside a bare decision", rows);
}
