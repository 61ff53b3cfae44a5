import { Readable } from "node:stream";
import type { Piece } from "@/lib/evidence/pieces";

interface ExportedFile {
  readonly path: string;
  readonly content: Readable;
}

/** Regroups pieces into files. Each must be read to its end before the next is asked for. */
export async function* filesOf(pieces: AsyncIterable<Piece>): AsyncGenerator<ExportedFile> {
  const iterator = pieces[Symbol.asyncIterator]();
  let next = await iterator.next();
  async function* textsOf(path: string): AsyncGenerator<string> {
    for (; !next.done && next.value.path === path; next = await iterator.next()) yield next.value.text;
  }
  try {
    while (!next.done) {
      const { path } = next.value;
      yield { path, content: Readable.from(textsOf(path), { objectMode: false }) };
    }
  } finally {
    await iterator.return?.();
  }
}
