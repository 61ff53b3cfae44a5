// JSON inside a text, read so that its fields tell as much as those of a parsed result. It may stand among other words,
// be cut short or be one of several. Strings keep their escapes, so the search for held values finds them as written.
import type { Json, JsonObject } from "@/lib/json/value";
import type { Work } from "../work";
import { findNamed, namedLength } from "./find-named";
import { quotedAt } from "./quotes";
import { scalarsOf } from "./scalars";

/** Each level of JSON in a string is read once more, so this bounds the work. `quotedAt` tells no more apart. */
const MAX_LEVELS = 4;
const TOKEN = /[[\]{}]|\\{0,7}"/g;
const KEY_END = /\s{0,40}:/y;
const ESCAPED_LINE_END = /(?:\\{1,8}r)?\\{1,8}n/g;

/** Calls `hold` with each value that the JSON in a text marks. */
export function* findEmbedded(text: string, hold: (value: string, kind: string) => void, level = 1): Work<void> {
  if (!text.includes('"')) return;
  for (const [scalar, field] of scalarsOf(yield* documentsIn(text))) {
    const value = String(scalar);
    const length = namedLength(value, field);
    if (length > 0) hold(value.slice(0, length), field!);
    if (value.includes("Secret")) {
      // It may be the YAML of a Kubernetes Secret, which is read by its lines.
      const lines = value.replace(ESCAPED_LINE_END, "\n");
      for (const { start, end, kind } of findNamed(lines)) if (kind === "SECRET") hold(lines.slice(start, end), kind);
    }
    if (level < MAX_LEVELS) yield* findEmbedded(value, hold, level + 1);
    yield;
  }
}

/** The objects and lists in a text, with only their strings. */
function* documentsIn(text: string): Work<Json[]> {
  const documents: Json[] = [];
  const open: (Json[] | JsonObject)[] = [];
  let key: string | undefined;

  function add(value: Json): void {
    const parent = open.at(-1);
    if (Array.isArray(parent)) parent.push(value);
    else if (parent && key !== undefined && !(key in parent)) parent[key] = value;
    else documents.push(value);
    key = undefined;
  }

  for (let at = 0; ;) {
    TOKEN.lastIndex = at;
    const match = TOKEN.exec(text);
    if (!match) return documents;
    const [token] = match;
    at = TOKEN.lastIndex;
    if (token === "{" || token === "[") {
      const value = token === "[" ? [] : (Object.create(null) as JsonObject);
      add(value);
      open.push(value);
    } else if (token === "}" || token === "]") {
      open.pop();
      key = undefined;
    } else if (open.length > 0) {
      const { start, end } = quotedAt(text, match.index)!;
      at = KEY_END.lastIndex = text.startsWith(token, end) ? end + token.length : end;
      if (KEY_END.test(text)) key = text.slice(start, end);
      else add(text.slice(start, end));
    }
    yield;
  }
}
