import { isMap, isScalar, isSeq, parseDocument, visit, type ParsedNode, type YAMLSeq } from "yaml";

/** With this schema every scalar stays the text that was typed, so `1.10` is written back as `1.10`. */
export const AS_TYPED = { schema: "failsafe", uniqueKeys: false, logLevel: "silent" } as const;
export const LAYOUT = { lineWidth: 0, verifyAliasOrder: false } as const;

/** An item's lines: from `gap` come blank lines and headings, from `start` its own comment and the item. */
export type ItemSpan = { gap: number; start: number; end: number };

export interface ListSpan {
  /** From the start of the line that holds the key to the end of the last item. */
  start: number;
  end: number;
  /** The key's line as it reads above items, and as it reads with none. */
  opening: string;
  empty: string;
  indent: number;
  items: ItemSpan[];
}

const lineStart = (text: string, at: number): number => (at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1);
const nextLine = (text: string, at: number): number => text.indexOf("\n", at) + 1 || text.length;

export function indentOf(text: string, node: ParsedNode): number {
  return node.range[0] - lineStart(text, node.range[0]);
}

/** Rewrites JSON and bracketed lists with one item under each dash. Undefined if the file is like that already. */
export function toBlockStyle(text: string, root: ParsedNode): string | undefined {
  const lists = isMap(root) ? ["rules", "tests"].map((key) => root.get(key, true)) : [];
  const isWholeFlow = "flow" in root && root.flow;
  if (!isWholeFlow && !lists.some((list) => isSeq(list) && list.flow && list.items.length > 0)) return undefined;
  const document = parseDocument(text, AS_TYPED);
  if (isSeq(root) && root.items.length === 0) document.contents = parseDocument("rules: []").contents;
  visit(document, {
    Collection(_, node, path) {
      const depth = path.filter((parent) => isMap(parent) || isSeq(parent)).length;
      if (node.items.length > 0 && depth <= (isWholeFlow ? 3 : 1)) node.flow = false;
    },
  });
  return document.toString(LAYOUT);
}

/** Where the blank lines and comments begin that stand above `at` and are not inside the item before. */
function leadOf(text: string, at: number, floor: number, indent: number): { gap: number; start: number } {
  let [gap, start] = [at, at];
  for (let isAttached = true; gap > floor;) {
    const above = lineStart(text, gap - 1);
    const line = text.slice(above, gap);
    const column = line.search(/\S/);
    if (column > indent || (column >= 0 && line[column] !== "#")) break;
    isAttached &&= column >= 0;
    gap = above;
    if (isAttached) start = above;
  }
  return { gap, start };
}

function itemSpans(text: string, list: YAMLSeq.Parsed, floor: number): ItemSpan[] {
  const indent = indentOf(text, list);
  const leads = list.items.map(({ range }) => {
    let line = lineStart(text, range[0]);
    while (line > floor && !/^ *-$/.test(text.slice(line, line + indent + 1))) line = lineStart(text, line - 1);
    return leadOf(text, line, floor, indent);
  });
  const belongs = new RegExp(`^(\\s*$|\\s*#| {${indent + 1}}|\\s*[\\]}])`);
  let end = nextLine(text, list.items.at(-1)?.range[0] ?? floor);
  while (end < text.length && belongs.test(text.slice(end, nextLine(text, end)))) end = nextLine(text, end);
  end = leadOf(text, end, floor, indent).gap;
  return leads.map((lead, index) => ({ ...lead, end: leads[index + 1]?.gap ?? end }));
}

/** The list under a top-level key of a block-style file; undefined if it is not written out there. */
export function findList(text: string, root: ParsedNode, key: "rules" | "tests"): ListSpan | undefined {
  if (isSeq(root)) {
    if (key === "tests") return undefined;
    const [first, ...rest] = itemSpans(text, root, 0) as [ItemSpan, ...ItemSpan[]];
    // What stands at the top of a bare list is about the file, and does not travel with the first rule.
    const start = lineStart(text, root.range[0]);
    const items = [{ gap: start, start, end: first.end }, ...rest];
    const indent = indentOf(text, root);
    return { start, end: (rest.at(-1) ?? first).end, opening: "", empty: "rules: []\n", indent, items };
  }
  const pair = isMap(root) ? root.items.find((one) => isScalar(one.key) && one.key.value === key) : undefined;
  if (!pair || !isSeq(pair.value)) return undefined;
  const start = lineStart(text, pair.key.range[0]);
  const items = pair.value.flow ? [] : itemSpans(text, pair.value, nextLine(text, start));
  const end = items.at(-1)?.end ?? nextLine(text, pair.value.range[1] - 1);
  const written = text.slice(start, items[0]?.gap ?? end);
  const margin = indentOf(text, pair.key);
  const comments = (written.match(/#.*/g) ?? []).map((comment) => ` ${comment}`).join("");
  const label = `${" ".repeat(margin)}${key}:`;
  return {
    start,
    end,
    opening: items.length > 0 ? written : `${label}${comments}\n`,
    empty: items.length > 0 ? `${label} []${comments}\n` : written,
    indent: items.length > 0 ? indentOf(text, pair.value) : margin + 2,
    items,
  };
}
