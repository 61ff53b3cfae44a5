// A test's value, or an argument's name, as one line of a field. As in a file, outer spaces and double quotes are no
// part of it.
import { findInvisibleCharacter } from "@/lib/policy/unicode";
import { findSlip, type Slip, type ValueContext } from "./value-slips";

/** A JSON string, with escapes if it would otherwise hide a character. */
export function quoteValue(value: string): string {
  const json = JSON.stringify(value);
  if (!findInvisibleCharacter(json)) return json;
  return json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** A value that a line cannot hold as it is, or that would count as a slip, is quoted so that it reads back the same. */
export function formatLine(value: string, context: ValueContext): string {
  return /^$|^["\s]|\s$|[\r\n]/.test(value) || findSlip(value, context) ? quoteValue(value) : value;
}

function unquote(text: string): string | undefined {
  try {
    return text.startsWith('"') ? (JSON.parse(text) as string) : text;
  } catch {
    return undefined;
  }
}

export function parseLine(line: string): string {
  return unquote(line.trim()) ?? line;
}

export function findLineSlip(line: string, context: ValueContext): Slip | undefined {
  const text = line.trim();
  return text.startsWith('"') ? undefined : findSlip(text, context);
}

/** Returns an error message unless `line` is unambiguous. */
export function validateLine(line: string, context: ValueContext): string | undefined {
  const text = line.trim();
  const noun = context.op ? "value" : "name";
  if (text === "") return `The ${noun} is empty. Enter one${context.op ? ', or type "" for the empty text' : ""}.`;
  const slip = findLineSlip(text, context);
  if (slip) return `The ${noun} ${text} ${slip.cause} If it is meant exactly so, type ${quoteValue(text)}.`;
  if (unquote(text) !== undefined) return undefined;
  return `The ${noun} ${text} is not quoted correctly. Remove the quotes, or close them and put a backslash before each " and \\ inside.`;
}
