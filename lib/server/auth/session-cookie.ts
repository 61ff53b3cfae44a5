import type { IncomingHttpHeaders } from "node:http";
import { getToken } from "next-auth/jwt";
import type { Gate } from "../gate";

/** Cookies ignore ports, so two installations on one host need different names. */
export function getCookiePrefix({ publicUrl, keys }: Gate): string {
  const installation = keys.seal("cookie", "name").toString("hex", 0, 4);
  return `${publicUrl.startsWith("https:") ? "__Host-" : ""}countersign-${installation}`;
}

/** Whether `headers` hold an unexpired session cookie that this installation issued. The session may have been ended. */
export async function hasSessionCookie(gate: Gate, { cookie = "" }: IncomingHttpHeaders): Promise<boolean> {
  const cookieName = `${getCookiePrefix(gate)}.session`;
  return (await getToken({ req: { headers: { cookie } }, cookieName, secret: gate.keys.sessionSecret })) !== null;
}
