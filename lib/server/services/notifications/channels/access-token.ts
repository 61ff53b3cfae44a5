// The client credentials grant (RFC 6749, section 4.4). nodemailer has none, and would not check the endpoint's address.
import { json } from "node:stream/consumers";
import { z } from "zod";
import type { OAuthClient } from "@/lib/contracts/notifications";
import { isProblem, Problem } from "@/lib/contracts/problem";
import { boundedRequest } from "../../runs/bounded-fetch";

const tokenResponse = z.object({ access_token: z.string().regex(/^[!-~]+$/) });

/** Only fixed words and numbers are read from a refusal, because its description could repeat the secret. */
const errorResponse = z.object({
  error: z.enum([
    "invalid_request",
    "invalid_client",
    "invalid_grant",
    "unauthorized_client",
    "unsupported_grant_type",
    "invalid_scope",
  ]),
  /** Entra ID's numbers for the cause, which its documentation lists after `AADSTS`. */
  error_codes: z.array(z.int()).catch([]),
});

function describeRefusal(status: number, body: unknown): string {
  const { data } = errorResponse.safeParse(body);
  const causes = data ? [data.error, ...data.error_codes.slice(0, 3).map((code) => `AADSTS${code}`)] : [];
  return `The token endpoint gave no access token (${[status, ...causes].join(", ")}).`;
}

/** Throws a `Problem` whose message names the cause and holds no secret. */
export async function requestAccessToken(
  { tokenUrl, clientId, scope }: OAuthClient,
  clientSecret: string,
  signal: AbortSignal,
): Promise<string> {
  const form = new URLSearchParams({
    grant_type: "client_credentials",
    client_id: clientId,
    client_secret: clientSecret,
    scope,
  });
  const headers = { "content-type": "application/x-www-form-urlencoded", accept: "application/json" };
  const response = await boundedRequest(tokenUrl, { method: "POST", headers, body: form.toString() }, { signal }).catch(
    (error: unknown) => {
      const cause = isProblem(error)
        ? error.message
        : `The request failed (${(error as NodeJS.ErrnoException).code ?? "unknown"}).`;
      throw new Problem("unavailable", `The token endpoint was not reached. ${cause}`);
    },
  );
  const body = await json(response.body).catch(() => undefined);
  const token = response.status === 200 && tokenResponse.safeParse(body).data?.access_token;
  if (token) return token;
  throw new Problem("unavailable", describeRefusal(response.status, body));
}
