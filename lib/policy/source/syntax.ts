import { Composer, CST, Lexer, type LineCounter, type ParsedNode, Parser, type YAMLError, YAMLParseError } from "yaml";
import { MAX_DEPTH } from "@/lib/json/strict";
import {
  MAX_FILE_LINES,
  MAX_FILE_VALUES,
  MAX_REPORTED_ERRORS,
  MAX_TOKENS_BETWEEN_VALUES,
  MAX_VALUE_CHARACTERS,
} from "../limits";
import { counted } from "../text";
import { COMPOSER_OPTIONS, composeFinishedItems } from "./chunks";
import { checkItemCount, findLongListQuickly, type Excess } from "./long-lists";
import { TreeBuilder, type Report, type SourceNode } from "./tree";

/** Small enough that most of a chunk's syntax tree is freed by a minor collection. */
const TOKENS_PER_CHUNK = 4096;

export interface ParseOptions {
  /** Keeps the whole syntax tree, at some 50 times the size of the text. */
  keepsSyntax?: boolean;
  tokensPerChunk?: number;
}

interface Parsed {
  /** Undefined for an empty file, or one with too many errors to finish. */
  tree?: SourceNode | undefined;
  /** Complete only with `keepsSyntax`. */
  syntax?: ParsedNode | undefined;
  errors: YAMLError[];
  warnings: YAMLError[];
}

function isList(token: CST.Token | undefined): token is CST.BlockSequence | CST.FlowCollection {
  return token?.type === "block-seq" || (token?.type === "flow-collection" && token.start.source === "[");
}

/** Allows for one extra item, as an open list may end in an empty one. The shape checks the exact limit. */
function findLongList({ stack: [, top, inner] }: Parser, builder: TreeBuilder): Excess | undefined {
  const list = isList(top) ? top : inner;
  if (!isList(list) || !CST.isCollection(top)) return undefined;
  const key = list === top ? "rules" : (CST.resolveAsScalar(top.items.at(-1)?.key, false, () => {})?.value ?? "");
  const built = builder.getPartial(list);
  const itemCount = list.items.length + (built?.kind === "list" ? built.items.length : 0);
  return checkItemCount(key, itemCount - 1, built?.at ?? list.offset);
}

function findExcessValues({ offset }: Parser, { valueCount }: TreeBuilder): Excess | undefined {
  if (valueCount <= MAX_FILE_VALUES) return undefined;
  return { at: offset, message: `The file has more than ${counted(MAX_FILE_VALUES, "value")}.` };
}

function findExcessLines(text: string): Excess | undefined {
  let lineCount = 0;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) lineCount++;
  if (lineCount <= MAX_FILE_LINES) return undefined;
  return { at: 0, message: `The file has more than ${counted(MAX_FILE_LINES, "line")}.` };
}

/** Parses `text` into a source tree, chunk by chunk, and stops where a limit is passed. `report` gets the tree's faults. */
export function parseWithinLimits(
  text: string,
  lineCounter: LineCounter,
  report: Report,
  { keepsSyntax = false, tokensPerChunk = TOKENS_PER_CHUNK }: ParseOptions,
): Parsed | Excess {
  const early = findLongListQuickly(text) ?? findExcessLines(text);
  if (early) return early;
  const parser = new Parser(lineCounter.addNewLine);
  lineCounter.addNewLine(0);
  const builder = new TreeBuilder(text, report);
  const tokens: CST.Token[] = [];
  const errors: YAMLError[] = [];
  const warnings: YAMLError[] = [];
  let tokenCount = 0;
  let tokenCountAtLastValue = 0;

  /** Outer collections go first, so that each anchor is built before its aliases. */
  function buildFinishedItems(): void {
    const { valueCount } = builder;
    parser.stack.forEach((token, index) => {
      if (!CST.isCollection(token)) return;
      const chunk = composeFinishedItems(token);
      if (!chunk) return;
      builder.appendChunk(token, chunk.contents!, index - 1);
      for (const error of chunk.errors) errors.push(error);
      for (const warning of chunk.warnings) warnings.push(warning);
    });
    if (builder.valueCount > valueCount) tokenCountAtLastValue = tokenCount;
  }

  for (const lexeme of new Lexer().lex(text)) {
    const at = parser.offset;
    if (lexeme.length > MAX_VALUE_CHARACTERS)
      return { at, message: `This value is longer than ${counted(MAX_VALUE_CHARACTERS, "character")}.` };
    for (const token of parser.next(lexeme)) tokens.push(token);
    // The stack also holds the document and a scalar. The builder checks the exact limit.
    if (parser.stack.length > MAX_DEPTH + 4) return { at, message: `Nesting is deeper than ${MAX_DEPTH} levels.` };
    if (++tokenCount % tokensPerChunk !== 0) continue;

    if (parser.stack.length > 0 && tokens.some(({ type }) => type === "document")) break;
    if (!keepsSyntax) buildFinishedItems();
    if (errors.length + warnings.length >= MAX_REPORTED_ERRORS) return { errors, warnings };
    const excess = findLongList(parser, builder) ?? findExcessValues(parser, builder);
    if (excess) return excess;
    if (!keepsSyntax && tokenCount - tokenCountAtLastValue > MAX_TOKENS_BETWEEN_VALUES) {
      const limit = MAX_TOKENS_BETWEEN_VALUES.toLocaleString("en-US");
      return { at, message: `More than ${limit} comments, line ends or other tokens come before the next value.` };
    }
  }

  const [first, second] = new Composer(COMPOSER_OPTIONS).compose([...tokens, ...parser.end()], true, text.length);
  if (second) first!.errors.push(new YAMLParseError([second.range[0], second.range[1]], "MULTIPLE_DOCS", ""));
  const syntax = first!.contents ?? undefined;
  const tree = syntax && builder.build(syntax, 0, 0);
  return (
    findExcessValues(parser, builder) ?? {
      tree,
      syntax,
      errors: errors.concat(first!.errors),
      warnings: warnings.concat(first!.warnings),
    }
  );
}
