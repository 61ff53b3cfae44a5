// Runs an action through Countersign, with the SDK.
// Usage: node gated.mjs CAPABILITY 'JSON_ARGUMENTS'
// Needs COUNTERSIGN_URL and COUNTERSIGN_API_KEY.
import { CountersignError, guard } from "countersign/sdk";

const [capability, json] = process.argv.slice(2);
const run = guard(capability, (args) => console.log("Running with", JSON.stringify(args)));

const interrupted = new AbortController();
process.once("SIGINT", () => interrupted.abort());

try {
  await run(JSON.parse(json), {
    signal: interrupted.signal,
    onPending: ({ url }) => console.error("Waiting for approval:", url),
    onWarn: ({ reason }) => console.error("Warning:", reason),
  });
} catch (error) {
  if (!(error instanceof CountersignError) && error !== interrupted.signal.reason) throw error;
  console.error("Not run.", error.message);
  process.exitCode = 1;
}
