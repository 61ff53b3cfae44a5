export type Query = Promise<Record<string, string | string[] | undefined>>;

/** A page's query, with the last value of any name that repeats. */
export async function readQuery(query: Query): Promise<Record<string, string | undefined>> {
  return Object.fromEntries(Object.entries(await query).map(([name, value]) => [name, [value].flat().at(-1)]));
}

/** Undefined for a text that is not a whole number, as when an address is mistyped. */
export function wholeNumber(text: string | undefined): number | undefined {
  return text !== undefined && /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}
