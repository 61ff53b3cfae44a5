/** An export is a stream of pieces. Neighbours with the same path make up one file. */
export interface Piece {
  readonly path: string;
  readonly text: string;
}

const PIECE_CHARACTERS = 65_536;

/** One file's pieces, of even size however long or short the texts are. An empty file is one empty piece. */
export async function* piecesOf(path: string, texts: AsyncIterable<string> | Iterable<string>): AsyncGenerator<Piece> {
  let text = "";
  for await (const next of texts) {
    text += next;
    while (text.length > PIECE_CHARACTERS) {
      // Half a surrogate pair has no UTF-8 form.
      const cut = text.codePointAt(PIECE_CHARACTERS - 1)! > 0xffff ? PIECE_CHARACTERS - 1 : PIECE_CHARACTERS;
      yield { path, text: text.slice(0, cut) };
      text = text.slice(cut);
    }
  }
  yield { path, text };
}
