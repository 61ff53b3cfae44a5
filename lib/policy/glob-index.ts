import { compileGlob, literalPrefix } from "./glob";

/** Finds the items whose glob matches a name, looking only at globs whose literal start the name shares. */
export class GlobIndex<Item> {
  readonly #byPrefix = new Map<string, Map<string, { matches: (name: string) => boolean; items: Item[] }>>();
  readonly #prefixLengths = new Set<number>();

  add(glob: string, item: Item): void {
    const prefix = literalPrefix(glob);
    const globs = this.#byPrefix.get(prefix) ?? new Map();
    const entry = globs.get(glob) ?? { matches: compileGlob(glob), items: [] };
    entry.items.push(item);
    this.#byPrefix.set(prefix, globs.set(glob, entry));
    this.#prefixLengths.add(prefix.length);
  }

  /** In no particular order. */
  matching(name: string): Item[] {
    const found: Item[] = [];
    for (const length of this.#prefixLengths) {
      if (length > name.length) continue;
      for (const { matches, items } of this.#byPrefix.get(name.slice(0, length))?.values() ?? []) {
        if (matches(name)) for (const item of items) found.push(item);
      }
    }
    return found;
  }
}
