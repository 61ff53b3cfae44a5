import type { Countersign } from "./client";
import { runAndReport } from "./run";
import type { CallOptions, Guarded, Handle, Permit, ResumeOptions, Step, Tool } from "./types";

/** The client is fetched at each call, so that tools can be defined before the settings are loaded. */
export function guardWith<Args extends object, Result>(
  client: () => Countersign,
  capability: string,
  tool: Tool<Args, Result>,
  defaults: CallOptions = {},
): Guarded<Args, Result> {
  function run(permit: Permit): Promise<Result> {
    return runAndReport(
      () => tool(permit.args as Args, permit as Permit<Args>),
      (status) => client().report(permit, status),
    );
  }

  async function advance(step: Step<Permit>): Promise<Step<Result>> {
    return step.status === "pending" ? step : { status: "done", result: await run(step.result) };
  }

  function withDefaults(options: CallOptions = {}): CallOptions {
    const given = Object.entries(options).filter(([, value]) => value !== undefined);
    const context = defaults.context ? { ...defaults.context, ...options.context } : options.context;
    return { ...defaults, ...Object.fromEntries(given), context };
  }

  return Object.assign(
    async (args: Args, options?: CallOptions) => run(await client().authorize(capability, args, withDefaults(options))),
    {
      start: async (args: Args, options?: CallOptions) =>
        advance(await client().start(capability, args, withDefaults(options))),
      // Consuming under this tool's own capability keeps another tool's approval from running it.
      resume: async (handle: Handle, options?: ResumeOptions) =>
        advance(await client().resume({ ...handle, capability }, { signal: defaults.signal, ...options })),
    },
  );
}
