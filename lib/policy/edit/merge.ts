import { diffRules } from "../diff";
import { series } from "../text";
import { clashingLines, isClash, mergeLines, type Chunk } from "./merge-lines";
import { mergeRules, type Three } from "./merge-rules";
import { endedText, outlineOf, rulesOf, type Outline } from "./outline";

export interface MergedSource {
  text: string;
  clashes: number;
  /** The rules between markers. */
  ids: string[];
}

export type ReadOutline = (text: string) => Outline | undefined;

/** Returns a function that parses each distinct text once, and gives undefined for a text with errors. */
export function createOutlineReader(): ReadOutline {
  const outlines = new Map<string, Outline | undefined>();
  return (source) => {
    const text = endedText(source);
    if (!outlines.has(text)) {
      const read = outlineOf(text);
      outlines.set(text, read.ok ? read.outline : undefined);
    }
    return outlines.get(text);
  };
}

function mergeChunks(texts: Three<string>, readOutline: ReadOutline): { chunks: Chunk[]; ids?: string[] } {
  const [ancestor, mine, theirs] = texts;
  if (mine === theirs) return { chunks: [mine] };
  const [old, own, other] = texts.map(readOutline);
  if (old && own && other) {
    if (ancestor === mine) return { chunks: [theirs] };
    if (ancestor === theirs) return { chunks: [mine] };
    const chunks = mergeRules([old, own, other], mergeLines(...texts));
    if (chunks) return { chunks };
  }
  // What cannot be checked is not combined.
  const changes = own && other && diffRules({ rules: rulesOf(own) }, { rules: rulesOf(other) });
  return { chunks: clashingLines(mine, theirs), ids: changes?.map(({ id }) => id) };
}

/**
 * Combines two policy files that grew from one. Where their changes cannot both hold, both versions are kept between
 * markers. A marker is no valid policy, so nothing can be published until a person has chosen.
 */
export function mergeSources(
  ancestor: string,
  mine: string,
  theirs: { text: string; name: string },
  readOutline = createOutlineReader(),
): MergedSource {
  const { chunks, ids } = mergeChunks([endedText(ancestor), endedText(mine), endedText(theirs.text)], readOutline);
  const clashes = chunks.filter(isClash);
  const marked = chunks.map((chunk) => {
    if (!isClash(chunk)) return chunk;
    const about = chunk.ids.length > 0 ? ` (${series([...new Set(chunk.ids)], "and")})` : "";
    return `<<<<<<< yours${about}\n${chunk.own}=======\n${chunk.other}>>>>>>> ${theirs.name}\n`;
  });
  return {
    text: marked.join(""),
    clashes: clashes.length,
    ids: ids ?? [...new Set(clashes.flatMap((one) => one.ids))],
  };
}

/** The result of `mergeSources` with every clash resolved for one side. */
export function resolveClashes(text: string, side: "mine" | "theirs"): string {
  return text.replace(/^<{7} .*\n([^]*?)^={7}\n([^]*?)^>{7} .*\n/gm, side === "mine" ? "$1" : "$2");
}
