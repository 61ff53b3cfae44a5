const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["m", 60],
  ["s", 1],
] as const;

/** The two largest units, rounded down: `4m 05s`, `2h 00m`, `9s`. */
export function formatDuration(seconds: number): string {
  const position = UNITS.findIndex(([, size]) => seconds >= size);
  if (position < 0) return "0s";
  const [unit, size] = UNITS[position]!;
  const lesser = UNITS[position + 1];
  const rest = lesser && ` ${String(Math.floor((seconds % size) / lesser[1])).padStart(2, "0")}${lesser[0]}`;
  return `${Math.floor(seconds / size)}${unit}${rest ?? ""}`;
}
