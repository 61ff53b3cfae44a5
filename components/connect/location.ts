import type { HostName } from "@/lib/contracts/hosts";

/** The id of the stack for coding agents. */
export const HOOKS_STACK = "hooks";

export interface ConnectChoices {
  agent: string | undefined;
  stack: string;
  /** The coding agent that `HOOKS_STACK` is shown for. */
  host: HostName;
}

/** The page's choices live in its address. A key never does. */
export function connectPath({ agent, stack, host }: ConnectChoices): string {
  return `/connect?${new URLSearchParams({ ...(agent && { agent }), stack, ...(stack === HOOKS_STACK && { host }) })}`;
}
