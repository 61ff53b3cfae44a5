import { parseArguments } from "./arguments";
import {
  COMPUTED,
  isComputed,
  isLiteral,
  UNKNOWN_INVOCATION,
  type Dialect,
  type Invocation,
  type ParsedLine,
  type Word,
} from "./invocation";
import { listProgramNames } from "./names";
import { parseLine } from "./parse";
import { getProgram, type Program } from "./programs";

export const MAX_NESTING = 16;
const MAX_INVOCATIONS = 10_000;
const UNKNOWN: ParsedLine = { invocations: [UNKNOWN_INVOCATION], isSimple: false };
const NOTHING: ParsedLine = { invocations: [], isSimple: true };

const POWERSHELL_SWITCHES = ["-noprofile", "-nologo", "-noninteractive", "-noexit", "-sta", "-mta", "-login"];
const POWERSHELL_SETTINGS = ["-executionpolicy", "-ep", "-windowstyle", "-workingdirectory", "-outputformat"];

function createLine(dialect: Dialect, words: Word[]): ParsedLine {
  return { invocations: [{ dialect, words }], isSimple: true };
}

function parseScript(words: Word[], dialect: Dialect): ParsedLine {
  return (words.length > 0 && words.every(isLiteral) && parseLine(words.join(" "), dialect)) || UNKNOWN;
}

/** `sh build.sh` is the command `build.sh`. A script that comes from a stream could be anything. */
function readScriptFile(words: Word[], dialect: Dialect): ParsedLine {
  const [path] = words;
  const isFile = isLiteral(path) && !/^(-|$)|(^|\/)(std(in|out|err)|tty|\d+)$/.test(path);
  return isFile ? createLine(dialect, words) : UNKNOWN;
}

function readBashArguments(args: Word[]): ParsedLine {
  if (args[0] === "--version") return NOTHING;
  let [index, isInline] = [0, false];
  for (let word = args[index]; isLiteral(word) && /^[-+]/.test(word); word = args[++index]) {
    if (!/^-(?=.)[celnuvxi]*o?$|^--(login|norc|noprofile)?$/.test(word)) return UNKNOWN;
    isInline ||= /^-\w*c/.test(word);
    if (word.endsWith("o") && isComputed(args[++index])) return UNKNOWN;
  }
  return isInline ? parseScript(args.slice(index, index + 1), "bash") : readScriptFile(args.slice(index), "bash");
}

function parseEncodedCommand(encoded: Word | undefined): ParsedLine {
  if (!isLiteral(encoded) || encoded.length % 4 !== 0 || !/^[A-Za-z\d+/]+={0,2}$/.test(encoded)) return UNKNOWN;
  const bytes = Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
  return parseScript([new TextDecoder("utf-16le").decode(bytes)], "powershell");
}

/** The first operand is a file to `pwsh`, and a command to `powershell`. */
function readPowerShellArguments(args: Word[], isOperandCommand: boolean): ParsedLine {
  const readCommand = (words: Word[]): ParsedLine => (words[0] === "-" ? UNKNOWN : parseScript(words, "powershell"));
  let index = 0;
  for (let word = args[index]; isLiteral(word) && /^(-|\/\w+$)/.test(word); word = args[++index]) {
    const parameter = word.toLowerCase().replace(/^(--|\/)/, "-");
    const abbreviates = (name: string): boolean => parameter.length > 1 && name.startsWith(parameter);
    if (abbreviates("-version") && args.length === 1) return NOTHING;
    if (abbreviates("-command")) return readCommand(args.slice(index + 1));
    if (abbreviates("-file")) return readScriptFile(args.slice(index + 1), "powershell");
    if (abbreviates("-encodedcommand") || parameter === "-ec") {
      return args.length === index + 2 ? parseEncodedCommand(args[index + 1]) : UNKNOWN;
    }
    if (POWERSHELL_SWITCHES.some(abbreviates)) continue;
    if (!POWERSHELL_SETTINGS.some(abbreviates) || !isLiteral(args[++index])) return UNKNOWN;
  }
  return isOperandCommand ? readCommand(args.slice(index)) : readScriptFile(args.slice(index), "powershell");
}

/** `Start-Process` passes a command line that the program splits itself, so only its name is known. */
function readProcessArguments(args: Word[]): ParsedLine {
  const name = isLiteral(args[0]) && /^-(f|file|filepath)$/i.test(args[0]) ? args[1] : args[0];
  const isRenamed = args.slice(1).some((word) => (isLiteral(word) ? /^-(f|pa|ps)/i.test(word) : word.isSplat));
  return isLiteral(name) && !name.startsWith("-") && !isRenamed ? createLine("powershell", [name, COMPUTED]) : UNKNOWN;
}

function readFindActions(args: Word[], dialect: Dialect): ParsedLine {
  const mayHideAction = args.some((word) => isComputed(word) && /^[-;+]?$|^-/.test(word.prefix));
  const invocations = mayHideAction ? [UNKNOWN_INVOCATION] : [];
  let words: Word[] | undefined;
  let previous: Word | undefined;
  for (const word of args) {
    if (word === ";" || (word === "+" && previous === "{}")) words = undefined;
    else if (isLiteral(word) && /^-(exec|ok)(dir)?$/.test(word)) {
      // In `-name -exec -exec rm`, the first is a value, so each one starts a command.
      if (words) invocations.push(UNKNOWN_INVOCATION);
      invocations.push({ dialect, words: (words = []) });
    } else words?.push(isLiteral(word) && word.includes("{}") ? COMPUTED : word);
    previous = word;
  }
  return { invocations, isSimple: true };
}

function readWrapperOperands(program: Program, args: Word[], dialect: Dialect): ParsedLine {
  const { options, operands, hasInvalidOption } = parseArguments(program, args);
  const assignmentCount = operands.findIndex((word) => !isLiteral(word) || !word.includes("="));
  const words = assignmentCount === -1 ? [] : operands.slice(assignmentCount + (program.skippedOperands ?? 0));
  const ownWords = args.slice(0, args.length - words.length);
  const hasLateOption = isLiteral(words[0]) && words[0].startsWith("-");
  if (hasInvalidOption || hasLateOption || !ownWords.every(isLiteral)) return UNKNOWN;
  if (words.length === 0) return program.isInteractive ? UNKNOWN : NOTHING;
  if (program.runs !== "xargs") return { ...createLine(dialect, words), isSimple: assignmentCount === 0 };
  // `xargs` appends its input, or with `-I MARK` puts it wherever the mark is.
  const marks = options.filter(({ name }) => name === "-I").map(({ value }) => value);
  if (marks.length > 1) return UNKNOWN;
  const hasMark = (word: Word): boolean => isLiteral(word) && isLiteral(marks[0]) && word.includes(marks[0]);
  return createLine(dialect, [...words.map((word) => (hasMark(word) ? COMPUTED : word)), COMPUTED]);
}

/** What `invocation` runs in turn, one level deep. What cannot be known is an invocation with a computed name. */
export function unwrapInvocation({ dialect, words: [first, ...args] }: Invocation): ParsedLine {
  if (!isLiteral(first)) return NOTHING;
  const name = listProgramNames(first, dialect)[0]!;
  if (name === "command" && (args[0] === "-v" || args[0] === "-V")) return NOTHING;
  const program = getProgram(name);
  switch (program.runs) {
    case undefined:
      return NOTHING;
    case "unknown":
      return UNKNOWN;
    case "operands":
    case "xargs":
      return readWrapperOperands(program, args, dialect);
    case "find":
      return readFindActions(args, dialect);
    case "bash":
      return readBashArguments(args);
    case "file":
      return readScriptFile(args, dialect);
    case "eval":
      return parseScript(isLiteral(args[0]) && /^(--|-c\w*)$/i.test(args[0]) ? args.slice(1) : args, dialect);
    case "pwsh":
    case "powershell":
      return readPowerShellArguments(args, program.runs === "powershell");
    case "process":
      return readProcessArguments(args);
  }
}

/** Every invocation of `line` at any depth, through wrappers. An unreadable line is one unknown invocation. */
export function listInvocations(line: ParsedLine | undefined): Invocation[] {
  const found: Invocation[] = [];
  const visit = (invocation: Invocation, depth: number): void => {
    if (depth > MAX_NESTING || found.length > MAX_INVOCATIONS) return void found.push(UNKNOWN_INVOCATION);
    found.push(invocation);
    for (const inner of unwrapInvocation(invocation).invocations) visit(inner, depth + 1);
  };
  for (const invocation of (line ?? UNKNOWN).invocations) visit(invocation, 0);
  return found;
}
