import { isIP } from "node:net";
import type { PasskeyStatus } from "@/lib/contracts/passkeys";
import { PASSKEY_ENTRY_TYPES, PasskeyRegister } from "@/lib/evidence/passkeys";
import type { Gate } from "../../gate";
import { proveEntries } from "../../log/entries";
import type { LogView } from "../../log/view";

/** One person's passkeys, or everyone's. They have no table: they are replayed from proved entries, as a verifier would. */
export async function readPasskeys(view: LogView, email?: string): Promise<PasskeyRegister> {
  const rows = await view.db.logEntry.findMany({
    where: { type: { in: [...PASSKEY_ENTRY_TYPES], not: "decision" }, person: email, index: { lt: view.head.size } },
    select: { index: true },
    orderBy: { index: "asc" },
  });
  const register = new PasskeyRegister();
  if (rows.length === 0) return register;
  for (const { entry } of await proveEntries(
    view,
    rows.map(({ index }) => Number(index)),
  ))
    register.follow(entry);
  return register;
}

/** Why no browser can use a passkey at this address, if none can. */
export function obstacleAt(publicUrl: string): string | null {
  const { protocol, hostname, origin } = new URL(publicUrl);
  const remedy = "An admin must set COUNTERSIGN_URL to an https:// address with a host name.";
  if (isIP(hostname.replace(/^\[|\]$/g, "")))
    return `Passkeys need a host name, and this console is at ${origin}. ${remedy}`;
  const isSecure = protocol === "https:" || /(^|\.)localhost$/.test(hostname);
  return isSecure ? null : `Passkeys need HTTPS, and this console is at ${origin}. ${remedy}`;
}

export async function passkeyStatus({ publicUrl }: Gate, view: LogView, email: string): Promise<PasskeyStatus> {
  const { hostname, origin } = new URL(publicUrl);
  const passkeys = (await readPasskeys(view, email)).of(email);
  return {
    origin,
    rpId: hostname,
    obstacle: obstacleAt(publicUrl),
    passkeys: passkeys.map(({ credential_id, at, rp_id }) => ({ id: credential_id, enrolledAt: at, rpId: rp_id })),
  };
}
