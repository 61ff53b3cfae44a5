/** Decodes one reference token of a JSON Pointer (RFC 6901, section 4). */
export function unescapePointerToken(token: string): string {
  return token.replaceAll("~1", "/").replaceAll("~0", "~");
}
