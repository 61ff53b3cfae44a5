/** Someone's text inside a message: quoted, escaped and short. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80).toWellFormed()}…` : text);
}

/** "a, b or c", with the tail of a long list counted. */
export function series(items: readonly string[], word: "and" | "or", most = 12): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} ${word} ${shown.at(-1)}`;
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? noun : plural}`;
}

/** " Did you mean …?" when one of the choices is a slip of the hand away, and otherwise nothing. */
export function suggestion(typed: string, choices: Iterable<string>): string {
  for (const choice of choices) {
    if (isSlip(typed.toLowerCase(), choice.toLowerCase())) return ` Did you mean ${quoted(choice)}?`;
  }
  return "";
}

/** Equal but for one character added, dropped or changed, or two swapped. */
function isSlip(left: string, right: string): boolean {
  if (Math.abs(left.length - right.length) > 1) return false;
  let start = 0;
  while (start < left.length && left[start] === right[start]) start++;
  const [a, b] = [left.slice(start), right.slice(start)];
  const swapped = a[0] === b[1] && a[1] === b[0] && a.slice(2) === b.slice(2);
  return swapped || a.slice(1) === b.slice(1) || a.slice(1) === b || a === b.slice(1);
}
