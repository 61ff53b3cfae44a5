/** `*`, or one character: a literal, or a set given as a regular expression with some characters to try in it. */
type Token = { star: true } | { star: false; source: string; literal?: string; hints: string };

const TOKEN = /\[!?\]?[^\]]*\]|[^]/gu;
const SAMPLE_CHARACTERS = "xa0Z_-. ";

function escaped(character: string): string {
  return /\w/.test(character) ? character : `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

function literal(character: string): Token {
  return { star: false, source: escaped(character), literal: character, hints: character };
}

function tokenize(glob: string): Token[] {
  return (glob.match(TOKEN) ?? []).flatMap((text): Token | Token[] => {
    if (text === "*") return { star: true };
    if (text === "?") return { star: false, source: "[^]", hints: "" };
    if (text === "[]" || text === "[!]") return [...text].map(literal);
    if (text.length === 1 || text[0] !== "[") return literal(text);
    const negated = text[1] === "!";
    const body = text.slice(negated ? 2 : 1, -1);
    const members = body.replace(/([^])-([^])|[^]/gu, (single, from?: string, to?: string) => {
      if (from === undefined || to === undefined) return escaped(single);
      return (from.codePointAt(0) ?? 0) <= (to.codePointAt(0) ?? 0) ? `${escaped(from)}-${escaped(to)}` : "";
    });
    return { star: false, source: `[${negated ? "^" : ""}${members}]`, hints: body };
  });
}

/** The text before the first wildcard; the whole glob when it has none. */
export function literalPrefix(glob: string): string {
  const end = glob.search(/[*?[]/);
  return end === -1 ? glob : glob.slice(0, end);
}

export function isLiteral(glob: string): boolean {
  return literalPrefix(glob) === glob;
}

/**
 * Matches a whole text as fnmatch does. Each piece between stars is found once, leftmost, so the time is at most
 * the text's length times the glob's, where one regular expression could backtrack for ever.
 */
export function compileGlob(glob: string): (text: string) => boolean {
  const prefix = literalPrefix(glob);
  if (prefix === glob) return (text) => text === glob;
  if (glob === `${prefix}*`) return (text) => text.startsWith(prefix);
  const sources = [""];
  for (const token of tokenize(glob)) {
    if (token.star) sources.push("");
    else sources[sources.length - 1] += token.source;
  }
  const pieces = sources.flatMap((source, index) =>
    source ? new RegExp(index === sources.length - 1 ? `${source}$` : source, index === 0 ? "uy" : "ug") : [],
  );
  return (text) => {
    let at = 0;
    for (const piece of pieces) {
      piece.lastIndex = at;
      if (!piece.test(text)) return false;
      at = piece.lastIndex;
    }
    return true;
  };
}

function accepts(token: Token, character: string): boolean {
  if (token.star) return true;
  return token.literal === undefined ? new RegExp(token.source, "u").test(character) : token.literal === character;
}

/** True only if `outer` matches all that `inner` matches. A few exotic inclusions are missed. */
export function globIncludes(outer: string, inner: string): boolean {
  if (outer === inner || outer === "*") return true;
  if (isLiteral(inner)) return compileGlob(outer)(inner);
  const innerTokens = tokenize(inner);
  let reached = [true, ...innerTokens.map(() => false)];
  for (const token of tokenize(outer)) {
    const first = reached.indexOf(true);
    if (first === -1) return false;
    reached = reached.map((_, index, before) => {
      if (token.star) return index >= first;
      const other = innerTokens[index - 1];
      if (!before[index - 1] || !other || other.star) return false;
      if (other.literal !== undefined) return accepts(token, other.literal);
      return token.source === "[^]" || token.source === other.source;
    });
  }
  return reached[innerTokens.length] === true;
}

/** A text that all the globs match, with `filler` for stars where they all allow it; undefined if none was found. */
export function globSample(globs: readonly string[], filler = "x"): string | undefined {
  const patterns = globs.map(tokenize);
  const queue = [{ places: patterns.map(() => 0), text: "" }];
  const seen = new Set<string>();
  for (let state = queue.pop(); state; state = queue.pop()) {
    const { places, text } = state;
    if (seen.has(places.join())) continue;
    seen.add(places.join());
    const tokens = patterns.map((pattern, index) => pattern[places[index] ?? 0]);
    if (tokens.every((token) => !token)) return text;
    const padded = tokens.every((token) => token?.star) ? text + filler : text;
    tokens.forEach((token, index) => {
      if (token?.star) queue.push({ places: places.with(index, (places[index] ?? 0) + 1), text: padded });
    });
    const hints = tokens.map((token) => (token && !token.star ? token.hints : "")).join("");
    const character = [...hints, ...SAMPLE_CHARACTERS].find((one) =>
      tokens.every((token) => token && accepts(token, one)),
    );
    if (character === undefined) continue;
    queue.push({
      places: places.map((place, index) => (tokens[index]?.star ? place : place + 1)),
      text: text + character,
    });
  }
  return undefined;
}
