/**
 * The base version of a merged text. It is merged like any other field: a side that went back to an older version has
 * removed the newer version's changes, and the result lacks them too. If both sides moved, only the older is certain.
 */
export function mergeBaseVersions(ancestor: number | undefined, mine: number, theirs: number): number {
  if (mine === ancestor) return theirs;
  return theirs === ancestor ? mine : Math.min(mine, theirs);
}
