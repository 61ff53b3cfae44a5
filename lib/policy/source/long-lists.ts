// Parsing 50,000 rules takes seconds, so a list past its limit is looked for first, in the two usual layouts.
import { JsonError, parseStrictJson } from "@/lib/json/strict";
import { isJsonObject } from "@/lib/json/value";
import { MAX_CAPABILITIES, MAX_FILE_VALUES, MAX_RULES, MAX_TESTS } from "../limits";
import { counted } from "../text";

export type Excess = { at: number; message: string };

/** The bounded lists, by their key at the top of a file. A file that is one list holds rules. */
const MAX_ITEMS = new Map([
  ["rules", MAX_RULES],
  ["tests", MAX_TESTS],
  ["capabilities", MAX_CAPABILITIES],
]);
const MIN_LIMIT = Math.min(...MAX_ITEMS.values());
/** A line that is no comment: its indentation, then an item's dash, a key or anything else. */
const LINE_START = /(?<![^\n])( *)(?:(-)(?!\S)|(\w+):|[^\s#])/g;

/** `at` is the offset of the list that is stored under the top-level `key`. */
export function checkItemCount(key: string, itemCount: number, at: number): Excess | undefined {
  const maxItems = MAX_ITEMS.get(key) ?? Infinity;
  return itemCount > maxItems ? { at, message: `"${key}" lists more than ${counted(maxItems, "item")}.` } : undefined;
}

/** All that is within an item is indented further than its dash, so each dash at that indentation is an item. */
function findLongBlockList(text: string): Excess | undefined {
  let key = "rules";
  let list: { at: number; indent: string | undefined; itemCount: number } | undefined;
  for (const { 1: indent = "", 2: dash, 3: name = "", index } of text.matchAll(LINE_START)) {
    if (!dash && indent === "") {
      [key, list] = [name, undefined];
      continue;
    }
    list ??= { at: index + indent.length, indent: dash && indent, itemCount: 0 };
    const excess = dash && indent === list.indent && checkItemCount(key, ++list.itemCount, list.at);
    if (excess) return excess;
  }
  return undefined;
}

function findLongJsonList(text: string): Excess | undefined {
  try {
    const file = parseStrictJson(text, { maxValues: MAX_FILE_VALUES });
    return Object.entries(isJsonObject(file) ? file : { rules: file })
      .map(([key, list]) => (Array.isArray(list) ? checkItemCount(key, list.length, 0) : undefined))
      .find(Boolean);
  } catch (error) {
    if (error instanceof JsonError) return undefined;
    throw error;
  }
}

/** Never reports a list that is within its limit. One in another layout is left to the parser. */
export function findLongListQuickly(text: string): Excess | undefined {
  if (text.length < MIN_LIMIT) return undefined;
  return /^\s*[[{]/.test(text) ? findLongJsonList(text) : findLongBlockList(text);
}
