import { hash } from "node:crypto";

function wholeNumber(name, fallback) {
  const text = process.env[name] || String(fallback);
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new Error(`${name} must be a whole number above 0.`);
  return Number(text);
}

export const SEED = wholeNumber("FAULT_SEED", 1);
/** The number of kills on each database. Every other length follows from it. */
export const ROUNDS = wholeNumber("FAULT_ROUNDS", 2);
/** How often each of the other faults is made to happen. */
export const REPEATS = Math.ceil(ROUNDS / 10);
/** Faults that last over a minute are left out of a short run. */
export const IS_LONG = ROUNDS >= 10;

/** The same seed and label give the same choices. The timing of processes is not under the seed's control. */
export function dice(label) {
  let rollCount = 0;
  const below = (count) => hash("sha256", `${SEED} ${label} ${rollCount++}`, "buffer").readUInt32BE() % count;
  return { below, pick: (choices) => choices[below(choices.length)] };
}
