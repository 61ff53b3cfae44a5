// The entry of `countersign hook HOST`. It runs before every tool call, so it loads no library.
// Hosts run the tool when a hook crashes or is late, so every way out of here prints an answer and exits with 0.
import { HOST_NAMES, type HostName, isHostName } from "@/lib/contracts/hosts";
import type { JsonObject } from "@/lib/json/value";
import { ask } from "./ask";
import { HOSTS } from "./hosts";
import { parseOptions } from "./options";

/** How long a stopped hook waits for its withdrawal before it answers anyway. */
const GRACE_MS = 1500;
const ORPHAN_CHECK_MS = 1000;

async function runHook(name: HostName, words: string[]): Promise<void> {
  const host = HOSTS[name];
  let hasAnswered = false;
  function answer(output: JsonObject | undefined): void {
    if (hasAnswered) return;
    hasAnswered = true;
    process.stdout.write(output ? `${JSON.stringify(output)}\n` : "", () => process.exit(0));
  }
  function deny(error: unknown): void {
    answer(host.deny(`Countersign did not let this run. ${error instanceof Error ? error.message : String(error)}`));
  }
  const stopped = new AbortController();
  function stop(why: string): void {
    stopped.abort(new Error(why));
    setTimeout(() => deny(stopped.signal.reason), GRACE_MS);
  }

  process.on("uncaughtException", (error) => stop(error.message));
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT"]) {
    process.on(signal, () => stop(`The hook was stopped by ${signal}.`));
  }
  const parent = process.ppid;
  setInterval(() => {
    if (process.ppid !== parent) stop("The coding agent has gone away.");
    // A shell in between can outlive the agent. Writing nothing then fails, as the agent's socket is closed.
    else process.stdout.write("");
  }, ORPHAN_CHECK_MS);

  try {
    const options = parseOptions(words, host.defaultDeadline);
    const late = `There was no decision within ${options.deadline} s. Try again when a reviewer is at hand.`;
    setTimeout(() => stop(late), (options.deadline - process.uptime()) * 1000);
    answer(host.pass(await ask(name, options, stopped.signal)));
  } catch (error) {
    deny(error);
  }
}

const [name, ...words] = process.argv.slice(3);
if (isHostName(name)) {
  await runHook(name, words);
} else {
  // No host's format is known, but all of them block on exit 2 with a message.
  console.error(`error: there is no hook for ${name}. Choose from: ${HOST_NAMES.join(", ")}.`);
  process.exitCode = 2;
}
