export const BUILT_IN_KINDS = ["IP_ADDRESS", "IP_RANGE", "MAC_ADDRESS", "HOSTNAME", "EMAIL", "HASH", "SECRET"];

/** The kind for input that is spelled like a token, which would otherwise resolve to something else. */
export const LITERAL = "LITERAL";

const NAME = String.raw`[A-Z][A-Z\d_]*_\d+`;

/** Whole words that may be tokens, depending on their kind. */
export const BARE_TOKEN = new RegExp(String.raw`\b${NAME}\b`, "g");

/** The same, with the brackets that part a token from a word that it touches. */
const WRITTEN_TOKEN = new RegExp(String.raw`⟦(${NAME})⟧|\b${NAME}\b`, "g");

export function kindOf(token: string): string {
  return token.slice(0, token.lastIndexOf("_"));
}

/** A token as it is written between two characters, so that it can be read back. */
export function written(token: string, before: string, after: string): string {
  return /[\w⟦]/.test(before) || /\w/.test(after) ? `⟦${token}⟧` : token;
}

interface Piece {
  text: string;
  token?: string;
}

/** Joined, the pieces' texts are the input again. */
export function splitAtTokens(text: string, isToken: (word: string) => boolean): Piece[] {
  const pieces: Piece[] = [];
  let at = 0;
  for (const { 0: whole, 1: token = whole, index } of text.matchAll(WRITTEN_TOKEN)) {
    if (!isToken(token)) continue;
    if (index > at) pieces.push({ text: text.slice(at, index) });
    pieces.push({ text: whole, token });
    at = index + whole.length;
  }
  if (at < text.length) pieces.push({ text: text.slice(at) });
  return pieces;
}
