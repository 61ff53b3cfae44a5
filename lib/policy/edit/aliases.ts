import { isAlias, isMap, isSeq, type ParsedNode } from "yaml";

/** An alias, where its anchor is, and the same value written out on one line. */
type AliasUse = { from: number; to: number; anchorAt: number; written: string };

/** In the order of the file. Give it a file that has been read without errors, so that expansion is bounded. */
export function aliasUses(root: ParsedNode): AliasUse[] {
  const anchors = new Map<string, { at: number; written: string }>();
  const uses: AliasUse[] = [];

  function write(node: ParsedNode | null): string {
    if (!node) return "null";
    const [from, to] = node.range;
    if (isAlias(node)) {
      const { at = 0, written = "null" } = anchors.get(node.source) ?? {};
      uses.push({ from, to, anchorAt: at, written });
      return written;
    }
    let written: string;
    if (isMap(node)) written = `{ ${node.items.map(({ key, value }) => `${write(key)}: ${write(value)}`).join(", ")} }`;
    else if (isSeq(node)) written = `[${node.items.map(write).join(", ")}]`;
    else if (node.type === "PLAIN" && node.source === "<<") written = "<<";
    else written = typeof node.value === "string" ? JSON.stringify(node.source) : node.source || "null";
    if (node.anchor) anchors.set(node.anchor, { at: from, written });
    return written;
  }

  write(root);
  return uses;
}
