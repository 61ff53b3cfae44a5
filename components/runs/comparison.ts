// Lays a value out twice, as the model saw it and as it is. This runs on the server, which sends only the beginning.
import { MASK, maskSecrets } from "@/lib/approval/secrets";
import type { RunToken, Sides } from "@/lib/contracts/runs";
import { canonicalJson } from "@/lib/json/canonical";
import type { Json, JsonObject } from "@/lib/json/value";
import { kindOf, splitAtTokens } from "@/lib/loop/vault/tokens";
import { type Excerpt, type Line, type Part, shorten, type Size } from "./lines";

const SENT: Size = { lines: 400, characters: 20_000 };
const JSON_ESCAPE = /(\\u[\da-f]{4}|\\.)/;

type TokenTable = ReadonlyMap<string, RunToken["value"]>;

export interface Comparison extends Sides<Excerpt> {
  /** Nothing was hidden from the model. */
  isSame: boolean;
  isJson: boolean;
}

export function tokenTable(tokens: readonly RunToken[]): TokenTable {
  return new Map(tokens.map(({ token, value }) => [token, value]));
}

export const isSecretToken = (token: string): boolean => kindOf(token) === "SECRET";

/** In JSON, the last letter of an escape must not be taken for the start of the token after it. */
function partsOf(seen: string, tokens: TokenTable, isJson: boolean): Part[] {
  const parts: Part[] = [];
  for (const stretch of isJson ? seen.split(JSON_ESCAPE) : [seen]) {
    for (const piece of splitAtTokens(stretch, (word) => tokens.has(word))) {
      const last = parts.at(-1);
      if (last && !last.token && !piece.token) last.text += piece.text;
      else parts.push(piece);
    }
  }
  return parts;
}

/** Marks the values in `real` for as long as it follows `seen`. Whatever happens, the parts add up to `real`. */
function align(real: string, seen: readonly Part[], tokens: TokenTable, isJson: boolean): Part[] {
  const parts: Part[] = [];
  let position = 0;
  let isNumber = false;
  for (const [index, part] of seen.entries()) {
    const { token } = part;
    let text = token ? String(tokens.get(token)) : part.text;
    if (token && isJson) text = JSON.stringify(text).slice(1, -1);
    if (!token && isJson) {
      // A token is a string even where it stands for a number, which has no quotes.
      if (isNumber) text = text.slice(1);
      isNumber = seen[index + 1]?.token !== undefined && text.endsWith('"') && !real.startsWith(text, position);
      if (isNumber) text = text.slice(0, -1);
    }
    if (!real.startsWith(text, position)) break;
    parts.push({ ...part, text, ...(token && isSecretToken(token) && { masked: MASK }) });
    position += text.length;
  }
  const text = real.slice(position);
  return text ? [...parts, { text }] : parts;
}

/** Also masks what a review page would, such as a password that the model made up. `maskedLine` is how it would. */
function withMasks(parts: Part[], maskedLine: string): Part[] {
  const line = parts.map(({ text }) => text).join("");
  if (line === maskedLine) return parts;
  if (!parts.some(({ token }) => token)) return [{ text: line, masked: maskedLine }];
  return parts.map((part) => {
    const { value, count } = maskSecrets(part.text);
    return count > 0 ? { masked: value, ...part } : part;
  });
}

function excerptOf(value: Json, isJson: boolean, split: (text: string, index: number) => Part[]): Excerpt {
  const linesOf = (each: Json): string[] => (isJson ? JSON.stringify(each, null, 1).split("\n") : [each as string]);
  const trim = (line: string): string => (isJson ? line.trimStart() : line);
  const masked = linesOf(maskSecrets(value).value);
  const lines: Line[] = [];
  let [used, remaining] = [0, 0];
  for (const [index, line] of linesOf(value).entries()) {
    const text = trim(line);
    if (index < SENT.lines && used < SENT.characters) {
      lines.push({ depth: line.length - text.length, parts: withMasks(split(text, index), trim(masked[index]!)) });
      used += text.length;
    } else remaining += text.length;
  }
  return { lines, remaining };
}

/** The same order of names on both sides, which an intention's canonical form would otherwise break. */
export function inOrder(sides: Sides<JsonObject>): Sides<JsonObject> {
  return JSON.parse(canonicalJson({ ...sides })) as Sides<JsonObject>;
}

export function compare({ model, real }: Sides<Json>, tokens: TokenTable): Comparison {
  const isJson = [model, real].some((side) => side !== null && typeof side !== "string");
  const isSame = JSON.stringify(model) === JSON.stringify(real);
  const seen = model === null ? null : excerptOf(model, isJson, (text) => partsOf(text, tokens, isJson));
  const actual =
    real === null || isSame
      ? null
      : excerptOf(real, isJson, (text, index) => align(text, seen?.lines[index]?.parts ?? [], tokens, isJson));
  return { model: seen && shorten(seen, SENT), real: actual && shorten(actual, SENT), isSame, isJson };
}
