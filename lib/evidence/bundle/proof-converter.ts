/** Converts the hashes of one proof after another. Nearby leaves' proofs end alike, and that part is converted once. */
export function proofConverter<From, To>(convert: (hash: From) => To): (proof: readonly From[]) => To[] {
  let last: { from: readonly From[]; to: To[] } = { from: [], to: [] };
  return (from) => {
    const shift = last.from.length - from.length;
    const to = from.map((hash, at) => (last.from[at + shift] === hash ? last.to[at + shift]! : convert(hash)));
    last = { from, to };
    return to;
  };
}
