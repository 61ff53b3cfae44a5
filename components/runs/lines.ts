export interface Part {
  text: string;
  /** The token that this part is, or stands for. */
  token?: string;
  /** Shown in its place until the reader asks for secrets. */
  masked?: string;
}

export interface Line {
  depth: number;
  parts: Part[];
}

/** The beginning of a text, and how many characters follow it. */
export interface Excerpt {
  lines: Line[];
  remaining: number;
}

export interface Size {
  lines: number;
  characters: number;
}

const lengthOf = (parts: readonly Part[]): number => parts.reduce((sum, { text }) => sum + text.length, 0);

/** At most `size` of an excerpt. What is left out is counted, and no character is cut in two. */
export function shorten({ lines, remaining }: Excerpt, size: Size): Excerpt {
  const kept: Line[] = [];
  let room = size.characters;
  for (const { depth, parts } of lines.slice(0, size.lines)) {
    if (room <= 0) break;
    const line: Line = { depth, parts: [] };
    for (const part of parts) {
      if (room <= 0) break;
      const cut = (text: string): string =>
        text.length > room ? text.slice(0, room).replace(/[\ud800-\udbff]$/, "") : text;
      line.parts.push({ ...part, text: cut(part.text), ...(part.masked && { masked: cut(part.masked) }) });
      room -= part.text.length;
    }
    kept.push(line);
  }
  const total = (all: Line[]): number => all.reduce((sum, { parts }) => sum + lengthOf(parts), 0);
  return { lines: kept, remaining: remaining + total(lines) - total(kept) };
}
