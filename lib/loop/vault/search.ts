import type { Work } from "../work";

const NONE = -1;
/** Letters between two chances to pause. */
const STRIDE = 4096;

/**
 * Finds any number of words in one pass over a text, whatever the case of their ASCII letters (Aho-Corasick).
 * Building is linear in the words' total length. The trie lives in typed arrays, as it may have millions of nodes.
 */
export class WordSearch {
  readonly #parent: Int32Array;
  readonly #letter: Uint16Array;
  /** The node for the longest proper suffix of this node's text. */
  readonly #fallback: Int32Array;
  /** The longest word with which this node's text ends. */
  readonly #word: Int32Array;
  /** For each word, the next shorter one with which it ends. */
  readonly #shorter: Int32Array;
  /** Nodes, hashed by parent and letter. The root is nobody's child, so 0 marks a free slot. */
  readonly #slots: Int32Array;

  static *of(words: readonly string[]): Work<WordSearch> {
    const search = new WordSearch(words);
    yield* search.#build(words);
    return search;
  }

  private constructor(words: readonly string[]) {
    const capacity = words.reduce((sum, word) => sum + word.length, 1);
    this.#parent = new Int32Array(capacity);
    this.#letter = new Uint16Array(capacity);
    this.#fallback = new Int32Array(capacity);
    this.#word = new Int32Array(capacity).fill(NONE);
    this.#shorter = new Int32Array(words.length);
    this.#slots = new Int32Array(2 ** Math.ceil(Math.log2(capacity * 2)));
  }

  /** One depth at a time, so that the node to fall back on is always complete. */
  *#build(words: readonly string[]): Work<void> {
    const reached = new Int32Array(words.length);
    const unfinished = Array.from(words.keys());
    for (let depth = 0, size = 1, letters = 0; unfinished.length > 0; depth++) {
      let kept = 0;
      for (const index of unfinished) {
        if (++letters % STRIDE === 0) yield;
        const parent = reached[index]!;
        const letter = folded(words[index]!.charCodeAt(depth));
        const slot = this.#slotOf(parent, letter);
        if (this.#slots[slot] === 0) this.#add(size++, parent, letter, slot);
        const node = (reached[index] = this.#slots[slot]!);
        if (depth + 1 < words[index]!.length) unfinished[kept++] = index;
        else [this.#word[node], this.#shorter[index]] = [index, this.#word[this.#fallback[node]!]!];
      }
      unfinished.length = kept;
    }
  }

  /** Offers the words that end at each position, longest first, until `take` accepts one. */
  scan(text: string, take: (word: number, end: number) => boolean): void {
    for (let at = 0, node = 0; at < text.length; at++) {
      node = this.#next(node, folded(text.charCodeAt(at)));
      for (let word = this.#word[node]!; word !== NONE && !take(word, at + 1);) word = this.#shorter[word]!;
    }
  }

  #add(node: number, parent: number, letter: number, slot: number): void {
    const fallback = parent === 0 ? 0 : this.#next(this.#fallback[parent]!, letter);
    this.#parent[node] = parent;
    this.#letter[node] = letter;
    this.#fallback[node] = fallback;
    this.#word[node] = this.#word[fallback]!;
    this.#slots[slot] = node;
  }

  #next(from: number, letter: number): number {
    for (let node = from; ; node = this.#fallback[node]!) {
      const child = this.#slots[this.#slotOf(node, letter)]!;
      if (child !== 0 || node === 0) return child;
    }
  }

  #slotOf(parent: number, letter: number): number {
    const mask = this.#slots.length - 1;
    const hash = Math.imul(parent ^ Math.imul(letter, 0x85ebca6b), 0x9e3779b1);
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      const node = this.#slots[slot]!;
      if (node === 0 || (this.#parent[node] === parent && this.#letter[node] === letter)) return slot;
    }
  }
}

function folded(code: number): number {
  return code >= 0x41 && code <= 0x5a ? code + 0x20 : code;
}
