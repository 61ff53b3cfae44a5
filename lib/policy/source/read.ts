import { LineCounter, type ParsedNode, type YAMLError } from "yaml";
import { MAX_FILE_CHARACTERS, MAX_REPORTED_ERRORS } from "../limits";
import type { Shape } from "./shapes";
import { parseWithinLimits, type ParseOptions } from "./syntax";
import type { Report, SourceNode } from "./tree";

/** Both count from 1. */
export type Position = { line: number; column: number };
export type LocatedError = Position & { message: string };
export type Refusal = { ok: false; errors: LocatedError[] };

export interface Source<Value> {
  ok: true;
  value: Value;
  tree: SourceNode;
  locate(offset: number): Position;
}

export interface SourceWithSyntax<Value> extends Source<Value> {
  /** The YAML syntax tree, whose ranges are offsets in `cleanText(text)`. */
  syntax: ParsedNode;
}

/** Common causes of syntax errors that the YAML library reports only by their effects. */
const SLIPS = [
  { pattern: /^ *\t[\t ]*(?:- |\w+:)/gm, message: "This line is indented with a tab. YAML needs spaces." },
  { pattern: /^```/gm, message: "This is a Markdown fence. Remove the line." },
  { pattern: /^ *\/[/*]/gm, message: 'Comments start with "#", not "//" or "/*".' },
  {
    pattern: / #[^\s#][^\n"']{0,200}[}\]]$/gm,
    message: '"#" starts a comment, which hides the rest of this line. Quote the value that holds it.',
  },
  { pattern: /(?:^[ -]*|:)\u00a0/gm, message: "This is a no-break space. Type a plain space instead." },
];

/** Without a byte-order mark, and with one kind of line end. */
export function cleanText(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

/** Reads YAML or JSON as the given shape, or gives all of its errors in the order of the file. Linear time. */
export function readSource<Value>(text: string, shape: Shape<Value>, label: string): SourceWithSyntax<Value> | Refusal {
  return readWithOptions(text, shape, label, { keepsSyntax: true });
}

/** `readSource` without the syntax tree, in a fraction of the memory. Only an editor needs that tree. */
export function readCompactSource<Value>(
  text: string,
  shape: Shape<Value>,
  label: string,
  tokensPerChunk?: number,
): Source<Value> | Refusal {
  return readWithOptions(text, shape, label, { tokensPerChunk });
}

function readWithOptions<Value>(
  text: string,
  shape: Shape<Value>,
  label: string,
  options: ParseOptions,
): SourceWithSyntax<Value> | Refusal {
  if (text.length > MAX_FILE_CHARACTERS) {
    return refusal(`The file is longer than ${MAX_FILE_CHARACTERS.toLocaleString("en-US")} characters.`);
  }
  const clean = cleanText(text);
  const lineCounter = new LineCounter();
  const locate = (offset: number): Position => {
    const { line, col } = lineCounter.linePos(offset);
    return { line: Math.max(line, 1), column: col };
  };
  const treeFaults: Parameters<Report>[] = [];
  const deferFault: Report = (...fault) => void (treeFaults.length < MAX_REPORTED_ERRORS && treeFaults.push(fault));
  const document = parseWithinLimits(clean, lineCounter, deferFault, options);
  if ("message" in document) {
    // The parser may not have counted the lines up to this offset.
    const linesBefore = clean.slice(0, document.at).split("\n");
    const position = { line: linesBefore.length, column: linesBefore.at(-1)!.length + 1 };
    return { ok: false, errors: [{ ...position, message: document.message }] };
  }
  const { tree, syntax, errors: faults, warnings } = document;

  const errors = new Map<string, LocatedError>();
  const garbledLines = new Set<number>();
  const report: Report = (at, message) => {
    const position = locate(at);
    if (errors.size >= MAX_REPORTED_ERRORS || garbledLines.has(position.line)) return;
    errors.set(`${at} ${message}`, { ...position, message: message.toWellFormed() });
  };
  const refused = (): Refusal => ({
    ok: false,
    errors: [...errors.values()].sort((a, b) => a.line - b.line || a.column - b.column),
  });
  if (clean.includes("\0")) report(clean.indexOf("\0"), "The file holds a NUL character. Save it as UTF-8 text.");
  for (const { pattern, message } of faults.length > 0 ? SLIPS : []) {
    for (const { index } of clean.matchAll(pattern)) report(index, message);
  }
  // What follows from a slip, often an error on every line, would only hide it.
  const firstFaultLine = faults[0] && locate(faults[0].pos[0]).line;
  if ([...errors.values()].some(({ line }) => line === firstFaultLine)) return refused();
  for (const fault of [...faults, ...warnings]) {
    report(fault.pos[0], syntaxMessage(fault));
    garbledLines.add(locate(fault.pos[0]).line);
  }
  for (const fault of treeFaults) report(...fault);
  if (tree && syntax) {
    const value = shape.read(tree, report, label);
    if (errors.size === 0 && value !== undefined) return { ok: true, value, tree, syntax, locate };
  }
  if (errors.size === 0) return refusal("The file is empty.");
  return refused();
}

function refusal(message: string): Refusal {
  return { ok: false, errors: [{ line: 1, column: 1, message }] };
}

function syntaxMessage({ code, message }: YAMLError): string {
  if (code === "MULTIPLE_DOCS") return "A second YAML document starts here. A file holds only one.";
  if (code === "BAD_ALIAS")
    return 'YAML reads a leading "*" or "&" as an alias or anchor. If it is a pattern, quote it.';
  if (code === "BAD_DQ_ESCAPE") return `${message}. Put text with backslashes in single quotes.`;
  const indentation = /INDENT|IMPLICIT_KEY/.test(code)
    ? " Check the indentation, and quote text that holds a colon."
    : "";
  return `This is not valid YAML or JSON: ${message.slice(0, 200)}.${indentation}`;
}
