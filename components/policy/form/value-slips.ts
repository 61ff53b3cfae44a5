// Typing slips that give a valid rule which never matches, and so switch a restriction off.
import { OPERATORS, type OperatorName } from "@/lib/policy/operators";
import { CURLY_QUOTE_FIRST } from "@/lib/policy/source/tree";
import { findInvisibleCharacter, foldText } from "@/lib/policy/unicode";

export interface ValueContext {
  /** Undefined for an argument's name. */
  op?: OperatorName;
  /** False for one of several lines of a list. */
  isOnlyValue?: boolean;
}

export interface Slip {
  /** Completes a sentence that starts with the value. */
  cause: string;
  /** The values that were probably meant, and the label of the button that enters them. */
  correction?: { label: string; values: string[] };
}

/** A number, an IP address or range, an email address or an absolute path. Ordinary phrases have other words too. */
const ATOM = /^(?:-?\d[\d./]*|[\da-f]*:[\da-f:./]+|[^@]+@[^@]+|~?\/.*)$/i;
const SEPARATORS = [
  { name: "commas", pattern: /,/ },
  { name: "semicolons", pattern: /;/ },
  { name: "vertical bars", pattern: /\|/ },
  { name: "tabs", pattern: /\t/ },
];
const SPACES = { name: "spaces", pattern: / (?:or |and )?/ };

export function takesList(op: OperatorName): boolean {
  return OPERATORS[op].operand?.schema.type === "array";
}

function splitText(text: string, pattern: RegExp): string[] {
  return text.split(pattern).flatMap((part) => part.trim() || []);
}

function findSeparator(text: string, op: OperatorName, isOnlyValue: boolean): typeof SPACES | undefined {
  const isExact = OPERATORS[op].kind === "text";
  if (!isExact && !takesList(op) && op !== "glob") return undefined;
  const separator = SEPARATORS.find(({ pattern }) => pattern.test(text));
  // In a glob, a separator without a space after it is usually part of what is matched.
  if (separator && (op !== "glob" || /[,;|] /.test(text))) return separator;
  const words = splitText(text, SPACES.pattern);
  const isListOnOneLine = isExact && takesList(op) && isOnlyValue;
  return words.length > 1 && (isListOnOneLine || words.every((word) => ATOM.test(word))) ? SPACES : undefined;
}

function findJoinedValues(text: string, op: OperatorName, isOnlyValue: boolean): Slip | undefined {
  const separator = findSeparator(text, op, isOnlyValue);
  if (!separator) return undefined;
  const values = splitText(text.replace(/^\[(.*)\]$/, "$1"), separator.pattern);
  const cause = `is compared as one value, ${separator.name} included.`;
  if (op === "glob") return { cause: `${cause} Write one rule for each pattern.` };
  if (takesList(op))
    return {
      cause: `${cause} Give each value a line of its own.`,
      correction: { label: `Split at the ${separator.name}`, values },
    };
  return { cause: `${cause} Several values need a list.`, correction: { label: "Make it a list", values } };
}

/** `text` is trimmed and not in double quotes, which say that it is meant exactly as typed. */
export function findSlip(text: string, { op, isOnlyValue = true }: ValueContext): Slip | undefined {
  if (CURLY_QUOTE_FIRST.test(text) || /^'.*'$/.test(text))
    return {
      cause: text.startsWith("'") ? "is in single quotes, which count as part of it." : "starts with a curly quote.",
      correction: { label: "Remove the quotes", values: [text.slice(1).replace(/['"\p{Pi}\p{Pf}]$/u, "")] },
    };
  const invisible = findInvisibleCharacter(text);
  if (invisible)
    return {
      cause: `holds ${invisible}.`,
      correction: { label: "Use plain characters", values: [foldText(text).replace(/\p{Cc}/gu, "")] },
    };
  if (!op) return undefined;
  if (takesList(op) && /^[-*•] /.test(text))
    return { cause: "starts with a list marker.", correction: { label: "Remove the marker", values: [text.slice(2)] } };
  const joined = findJoinedValues(text, op, isOnlyValue);
  if (joined) return joined;
  if (OPERATORS[op].kind === "text" && text.length > 1 && text.includes("*"))
    return { cause: `is compared literally. For a wildcard, choose the test "${OPERATORS.glob.label}".` };
  return undefined;
}
