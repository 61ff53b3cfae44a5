import { databaseNow } from "./db/clock";

/** Under load many decisions fall in one millisecond, and spelling it out again would cost more than hashing. */
function perMillisecond(spell: (ms: number) => string): () => string {
  let spelledAt = NaN;
  let text = "";
  return () => {
    const ms = databaseNow();
    return ms === spelledAt ? text : (text = spell((spelledAt = ms)));
  };
}

/** The database's time, in RFC 3339. */
export const nowText: () => string = perMillisecond((ms) => new Date(ms).toISOString());

/** The same as 12 hex digits. */
export const nowHex: () => string = perMillisecond((ms) => ms.toString(16).padStart(12, "0"));
