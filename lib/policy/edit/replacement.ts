/** The smallest single replacement that turns `before` into `after`: `insert` replaces the range `from` to `to`. */
export function findReplacement(before: string, after: string): { from: number; to: number; insert: string } {
  const shortest = Math.min(before.length, after.length);
  let [from, tail] = [0, 0];
  while (from < shortest && before[from] === after[from]) from++;
  while (from + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from, to: before.length - tail, insert: after.slice(from, after.length - tail) };
}
