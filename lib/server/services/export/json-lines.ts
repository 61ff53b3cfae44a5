import type { OpenedLine } from "@/lib/evidence/snapshot";

export async function* jsonLines(lines: AsyncIterable<OpenedLine>): AsyncGenerator<string> {
  for await (const { index, entry, attachment } of lines) yield `${JSON.stringify({ index, ...entry, attachment })}\n`;
}
