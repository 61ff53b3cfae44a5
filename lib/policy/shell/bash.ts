import { forEachChild, parse, type CommandArgument, type SyntaxNode } from "unbash";
import { COMPUTED, type ParsedLine, type Word } from "./invocation";

const QUOTING = new Set(["Word", "Literal", "SingleQuoted", "DoubleQuoted"]);
const STRUCTURE = ["Script", "Statement", "AndOr", "Pipeline", "Command", "Subshell", "BraceGroup", "CompoundList"];
const SIMPLE = new Set([...QUOTING, ...STRUCTURE, "Redirected", "FileDescriptor", "Glob"]);

function isFixed(node: SyntaxNode): boolean {
  let fixed = QUOTING.has(node.type);
  if (fixed) forEachChild(node, (part) => void (fixed &&= isFixed(part)));
  return fixed;
}

function readWord(word: CommandArgument): Word {
  if (word.type !== "Word") return COMPUTED;
  if (isFixed(word)) return word.value;
  const parts = word.parts ?? [];
  const [first] = parts;
  // An expansion can split into unrelated words, but every match of a glob keeps the text before it.
  const isGlob = parts.every((part) => part.type === "Glob" || isFixed(part));
  return isGlob && first?.type === "Literal" ? { prefix: first.value } : COMPUTED;
}

/** Joining or closing streams, as in `2>&1`, touches no file. */
function joinsStreams(node: SyntaxNode): boolean {
  return node.type === "Redirect" && /^[<>]&$/.test(node.operator) && /^(\d+|-)$/.test(node.target?.text ?? "");
}

/** Undefined for a line that is too deep or not valid Bash. */
export function parseBash(text: string): ParsedLine | undefined {
  if (text.includes("\r")) return undefined;
  const line: ParsedLine = { invocations: [], isSimple: true };
  try {
    const pending: SyntaxNode[] = [parse(text)];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (node.type === "Script" && node.errors?.length) return undefined;
      if ("script" in node && !node.script) return undefined;
      if (node.type === "Command") {
        line.invocations.push({ dialect: "bash", words: node.name ? [node.name, ...node.args].map(readWord) : [] });
      }
      line.isSimple &&= SIMPLE.has(node.type) || joinsStreams(node);
      forEachChild(node, (child) => void pending.push(child));
    }
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
  return line;
}
