// Counts attempts in the database, so that the limits hold across instances and restarts.
import ipaddr from "ipaddr.js";
import { Problem } from "@/lib/contracts/problem";
import { counted } from "@/lib/policy/text";
import type { Gate } from "../../gate";

const WINDOW_SECONDS = 15 * 60;
const LIMITS = { account: 10, familiar: 10, address: 100, session: 20 };

interface Attempt {
  /** Set if the attempt is over the limit. */
  refusal: Problem | undefined;
  isFirstRefusal: boolean;
  /** Takes back this attempt alone. */
  refund(): Promise<unknown>;
  /** Forgets every attempt on this subject. */
  clear(): Promise<unknown>;
}

/** One IPv6 customer holds a whole /64. */
export function networkOf(address: string): string {
  if (!ipaddr.isValid(address)) return address;
  const parsed = ipaddr.process(address);
  return parsed.kind() === "ipv4" ? parsed.toString() : parsed.toByteArray().slice(0, 8).join(".");
}

/** Counts before the work is done, so that parallel guesses cannot outrun the limit. */
export async function countAttempt({ db, keys }: Gate, kind: keyof typeof LIMITS, subject: string): Promise<Attempt> {
  // Keyed, because people sometimes type a password where the address belongs.
  const key = keys.seal("throttle", `${kind} ${subject}`).toString("base64url");
  await db.$executeRaw`DELETE FROM sign_in_throttles WHERE key IN
    (SELECT key FROM sign_in_throttles WHERE resets_at <= clock_timestamp() FOR UPDATE SKIP LOCKED)`;
  const [row] = await db.$queryRaw<{ attempts: number; minutes: number }[]>`
    INSERT INTO sign_in_throttles AS held (key, attempts, resets_at)
    VALUES (${key}, 1, clock_timestamp() + make_interval(secs => ${WINDOW_SECONDS}::int))
    ON CONFLICT (key) DO UPDATE SET attempts = held.attempts + 1
    RETURNING attempts, greatest(1, ceil(extract(epoch FROM resets_at - clock_timestamp()) / 60))::int AS minutes`;
  const { attempts, minutes } = row!;
  const message = `Too many failed attempts. Try again in ${counted(minutes, "minute")}.`;
  return {
    refusal: attempts > LIMITS[kind] ? new Problem("throttled", message) : undefined,
    isFirstRefusal: attempts === LIMITS[kind] + 1,
    refund: () =>
      db.signInThrottle.updateMany({ where: { key, attempts: { gt: 0 } }, data: { attempts: { decrement: 1 } } }),
    clear: () => db.signInThrottle.deleteMany({ where: { key } }),
  };
}
