import {
  isAlias,
  isMap,
  isScalar,
  isSeq,
  type CST,
  type ParsedNode,
  type Scalar,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { MAX_DEPTH } from "@/lib/json/strict";
import { MAX_ALIAS_EXPANSION } from "../limits";
import { counted, quoted } from "../text";

/** `at` is an offset in the text; `weight` is about the node's length with its aliases written out. */
type Placed = { at: number; weight: number };
export type ScalarNode = Placed & {
  kind: "scalar";
  value: string | number | boolean | null;
  typed: string;
  /** Its only quotes are a word processor's, which YAML takes as part of the text. */
  isCurled?: boolean;
  /** A comment that may be meant as the end of this unquoted text, such as " #1". */
  suffix?: string | undefined;
};
export type ListNode = Placed & { kind: "list"; items: SourceNode[] };
export type MapNode = Placed & { kind: "map"; entries: Map<string, { at: number; node: SourceNode }> };
/** A `broken` node's fault has been reported already. */
export type SourceNode = ScalarNode | ListNode | MapNode | (Placed & { kind: "broken" });

export const CURLY_QUOTE_FIRST = /^[\u2018-\u201f]/;

export type Report = (at: number, message: string) => undefined;

/** A comment that does not start as comments usually do, with a space and a word. */
const AMBIGUOUS_COMMENT = / +#(?:[^\s#].*| \d+ *$)/my;

/** A collection whose items are still being added. `merged` holds the values of its `<<` keys. */
type PartialNode = ListNode | (MapNode & { merged?: SourceNode[] });

/**
 * Resolves aliases and merge keys and finds repeated keys, keeping positions and each scalar as it was typed.
 * The YAML library's own ways to do these take quadratic time. Nodes must arrive in the order of the text.
 */
export class TreeBuilder {
  /** The nodes built so far, without keys. */
  valueCount = 0;
  readonly #anchors = new Map<string, SourceNode>();
  readonly #partials = new Map<CST.Token | undefined, PartialNode>();
  #expansion = 0;

  constructor(
    private readonly text: string,
    private readonly report: Report,
  ) {}

  /** What `appendChunk` has built of the open collection `token`. */
  getPartial(token: CST.Token): SourceNode | undefined {
    return this.#partials.get(token);
  }

  /** Builds the items of `chunk` as the next ones of the open collection `token`. */
  appendChunk(token: CST.Token, chunk: ParsedNode, depth: number): void {
    if (isMap(chunk) || isSeq(chunk)) this.#partials.set(token, this.#append(this.#partials.get(token), chunk, depth));
  }

  /** `near` is the position for a `node` that is missing. */
  build(node: ParsedNode | null, near: number, depth: number): SourceNode {
    this.valueCount++;
    if (!node) return { kind: "scalar", at: near, weight: 1, value: null, typed: "" };
    const at = node.range[0];
    if (depth > MAX_DEPTH) return this.#createBroken(at, `Nesting is deeper than ${MAX_DEPTH} levels.`);
    if (isAlias(node)) return this.#resolveAlias(node.source, at);
    const built = isMap(node) || isSeq(node) ? this.#finishCollection(node, depth) : this.#buildScalar(node);
    if (node.anchor) this.#anchors.set(node.anchor, built);
    return built;
  }

  #createBroken(at: number, message?: string): SourceNode {
    if (message) this.report(at, message);
    return { kind: "broken", at, weight: 1 };
  }

  #resolveAlias(name: string, at: number): SourceNode {
    const target = this.#anchors.get(name);
    if (!target)
      return this.#createBroken(at, `${quoted(`*${name}`)} names no earlier anchor. If it is a pattern, quote it.`);
    if (this.#expansion > MAX_ALIAS_EXPANSION) return this.#createBroken(at);
    this.#expansion += target.weight;
    if (this.#expansion <= MAX_ALIAS_EXPANSION) return { ...target, at };
    return this.#createBroken(at, `Aliases add more than ${counted(MAX_ALIAS_EXPANSION, "character")} to this file.`);
  }

  #buildScalar({ value, source, type, range: [at, end] }: Scalar.Parsed): SourceNode {
    if (typeof value === "object" && value !== null) return this.#createBroken(at, "Tagged values are not supported.");
    if (!source.isWellFormed())
      return this.#createBroken(at, "This text holds a lone surrogate, which has no UTF-8 form.");
    const node: ScalarNode = {
      kind: "scalar",
      at,
      weight: source.length + 4,
      value: value as ScalarNode["value"],
      typed: source,
    };
    if (type !== "PLAIN" || typeof value !== "string") return node;
    if (CURLY_QUOTE_FIRST.test(source)) node.isCurled = true;
    AMBIGUOUS_COMMENT.lastIndex = end;
    const suffix = AMBIGUOUS_COMMENT.exec(this.text);
    if (suffix) node.suffix = suffix[0].trimEnd();
    return node;
  }

  #finishCollection(node: YAMLMap.Parsed | YAMLSeq.Parsed, depth: number): SourceNode {
    if (isSeq(node) && !node.items.every((item) => "range" in item))
      return this.#createBroken(node.range[0], "Tagged lists are not supported.");
    const built = this.#append(this.#partials.get(node.srcToken), node, depth);
    this.#partials.delete(node.srcToken);
    if (built.kind === "list") return built;
    const { entries, merged = [] } = built;
    for (const source of merged.flatMap((one) => (one.kind === "list" ? one.items : [one]))) {
      if (source.kind === "map") source.entries.forEach((entry, name) => entries.has(name) || entries.set(name, entry));
      else if (source.kind !== "broken") this.report(source.at, '"<<" merges a mapping or a list of mappings.');
    }
    return built;
  }

  #append(partial: PartialNode | undefined, node: YAMLMap.Parsed | YAMLSeq.Parsed, depth: number): PartialNode {
    const at = node.range[0];
    if (isSeq(node)) {
      const items = node.items.map((item) => this.build(item, at, depth + 1));
      const weight = items.reduce((sum, item) => sum + item.weight, 0);
      if (partial?.kind !== "list") return { kind: "list", at, items, weight: weight + 4 };
      for (const item of items) partial.items.push(item);
      partial.weight += weight;
      return partial;
    }
    const map: PartialNode = partial?.kind === "map" ? partial : { kind: "map", at, entries: new Map(), weight: 4 };
    for (const pair of node.items) {
      const key = this.build(pair.key, at, depth + 1);
      this.valueCount--;
      const value = this.build(pair.value, key.at, depth + 1);
      map.weight += key.weight + value.weight;
      if (key.kind === "broken") continue;
      if (key.kind !== "scalar") this.report(key.at, "A key must be plain text.");
      else if (key.typed === "<<" && isScalar(pair.key) && pair.key.type === "PLAIN") (map.merged ??= []).push(value);
      else if (map.entries.has(key.typed)) this.report(key.at, `${quoted(key.typed)} appears twice. Keep one.`);
      else map.entries.set(key.typed, { at: key.at, node: value });
    }
    return map;
  }
}
