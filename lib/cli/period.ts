import { InvalidArgumentError, Option } from "commander";

const DAY_MS = 24 * 60 * 60 * 1000;

/** Turns a bare date into its start, plus `offsetMs`. Anything else is left for the filter's own check. */
function timeOrDay(offsetMs: number): (text: string) => string {
  return (text) => {
    if (!/^\d{4}-\d\d-\d\d$/.test(text)) return text;
    const start = new Date(text);
    if (!start.toJSON()?.startsWith(text)) throw new InvalidArgumentError("There is no such date.");
    return new Date(start.getTime() + offsetMs).toISOString();
  };
}

export function fromOption(): Option {
  return new Option("--from <time>", "at or after this RFC 3339 time, or from the start of this UTC date").argParser(
    timeOrDay(0),
  );
}

export function toOption(): Option {
  return new Option("--to <time>", "before this RFC 3339 time, or up to the end of this UTC date").argParser(
    timeOrDay(DAY_MS),
  );
}
