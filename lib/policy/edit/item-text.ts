import { Document, isMap, isNode, isScalar, Pair, parseDocument, visit, type Node, type YAMLSeq } from "yaml";
import { canonicalJson } from "@/lib/json/canonical";
import { isJsonObject, member, type Json, type JsonObject } from "@/lib/json/value";
import { CURLY_QUOTE_FIRST } from "../source/tree";
import { AS_TYPED, LAYOUT } from "./block-list";

function indented(text: string, indent: number): string {
  return text.replace(/(?<=^|\n)(?=[^\n])/g, " ".repeat(indent));
}

function needsQuotes(value: unknown): boolean {
  return value === "<<" || (typeof value === "string" && CURLY_QUOTE_FIRST.test(value));
}

/** Tests on arguments and lists of plain values go on one line. */
function yamlOf(value: Json): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Map: (_, node) => void (node.flow = node.has("op")),
    Scalar: (_, node) => void (needsQuotes(node.value) && (node.type = "QUOTE_DOUBLE")),
    Seq: (_, node) => void (node.flow = node.items.every(isScalar)),
  });
  return document.toString({ ...LAYOUT, blockQuote: false, doubleQuotedAsJSON: true });
}

function nodeOf(value: Json): Node {
  return parseDocument(yamlOf(value), AS_TYPED).contents as Node;
}

/** A new item of a block list. */
export function itemText(value: JsonObject, indent: number): string {
  return indented(yamlOf([value]), indent);
}

function commentsIn(node: Node): string[] {
  const found: string[] = [];
  visit(node, {
    Node: (_, inner) => void (inner !== node && found.push(inner.commentBefore ?? "", inner.comment ?? "")),
  });
  return found.filter(Boolean);
}

/** Changes only what differs. A node that borrows from an anchor is written out, so that the anchor stays as it is. */
function patch(node: unknown, before: Json | undefined, after: Json): unknown {
  if (before !== undefined && canonicalJson(before) === canonicalJson(after)) return node;
  if (!isMap(node) || node.has("<<") || !isJsonObject(before) || !isJsonObject(after)) {
    if (!isNode(node)) return nodeOf(after);
    const commentBefore = [node.commentBefore, ...commentsIn(node)].filter(Boolean).join("\n");
    return Object.assign(nodeOf(after), { comment: node.comment, commentBefore });
  }
  for (const key of Object.keys(before)) if (!Object.hasOwn(after, key)) node.delete(key);
  for (const [key, value] of Object.entries(after)) {
    const pair = node.items.find((one) => isScalar(one.key) && one.key.value === key);
    if (pair) pair.value = patch(pair.value, member(before, key), value);
    else node.items.splice(key === "id" ? 0 : node.items.length, 0, new Pair(nodeOf(key), nodeOf(value)));
  }
  return node;
}

/** The text of an item that read as `before`, changed to read as `after`. */
export function patchedText(text: string, indent: number, before: JsonObject, after: JsonObject): string {
  const dash = text.search(/(?<=^|\n) *-(?:\s|$)/);
  const document = parseDocument(text.slice(dash), AS_TYPED);
  const { items } = document.contents as YAMLSeq;
  items[0] = patch(items[0], before, after);
  return text.slice(0, dash) + indented(document.toString(LAYOUT), indent);
}
