// The YAML library's syntax trees take some 50 times the memory of their text, and it composes a document only when
// all of it is parsed. These functions take the finished items out of a running parser, so that they can be freed.
import { Composer, type CST, type Document, Parser } from "yaml";

export type CollectionToken = CST.BlockMap | CST.BlockSequence | CST.FlowCollection;

export const COMPOSER_OPTIONS = { uniqueKeys: false, schema: "core", merge: false, keepSourceTokens: true };

/** Removes the items before the last comma, and returns them as a closed collection that ends with that comma. */
function detachFlowItems(token: CST.FlowCollection): CST.FlowCollection | undefined {
  const itemCount = token.items.findLastIndex(({ start }) => start[0]?.type === "comma");
  if (itemCount < 1) return undefined;
  const items = token.items.splice(0, itemCount);
  const comma = token.items[0]!.start.shift()!;
  const end: CST.SourceToken =
    token.start.source === "["
      ? { ...comma, type: "flow-seq-end", source: "]" }
      : { ...comma, type: "flow-map-end", source: "}" };
  return { ...token, items: [...items, { start: [comma] }], end: [end] };
}

function detachItems(token: CollectionToken): CollectionToken | undefined {
  if (token.type === "flow-collection") return detachFlowItems(token);
  // The parser still adds to the last item.
  if (token.items.length < 2) return undefined;
  return { ...token, items: token.items.splice(0, token.items.length - 1) } as CollectionToken;
}

/** Removes the finished items of the open collection `token`, and composes them as a document of their own. */
export function composeFinishedItems(token: CollectionToken): Document.Parsed | undefined {
  const chunk = detachItems(token);
  if (!chunk) return undefined;
  // The parser puts the items of a flow sequence into their final form only when it closes the sequence.
  const parser = new Parser();
  parser.stack.push({ type: "document", offset: chunk.offset, start: [] }, chunk);
  const [document] = new Composer(COMPOSER_OPTIONS).compose(parser.end());
  // Errors in the first remaining item are located from this offset.
  token.offset = document!.contents!.range[1] - (token.type === "flow-collection" ? 1 : 0);
  return document;
}
