import { parseArgs } from "node:util";

/** The longest time that a rule can give reviewers. */
const MAX_DEADLINE_SECONDS = 7 * 24 * 60 * 60;

export interface HookOptions {
  /** Default: `COUNTERSIGN_URL`. */
  server?: string | undefined;
  /** Default: the key in `COUNTERSIGN_API_KEY`. */
  keyFile?: string | undefined;
  /** Seconds after which the hook denies. */
  deadline: number;
}

export function parseDeadline(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_DEADLINE_SECONDS) return Number(text);
  throw new Error(`--deadline must be a whole number of seconds, from 1 to ${MAX_DEADLINE_SECONDS}.`);
}

export function parseOptions(args: string[], defaultDeadline: number): HookOptions {
  const text = { type: "string" } as const;
  const { values } = parseArgs({ args, options: { server: text, "key-file": text, deadline: text } });
  const deadline = values.deadline === undefined ? defaultDeadline : parseDeadline(values.deadline);
  return { server: values.server, keyFile: values["key-file"], deadline };
}

/** The inverse of `parseOptions`. */
export function optionWords({ server, keyFile, deadline }: HookOptions): string[] {
  const flag = (name: string, value: string | undefined): string[] => (value === undefined ? [] : [name, value]);
  return [...flag("--server", server), ...flag("--key-file", keyFile), "--deadline", String(deadline)];
}
