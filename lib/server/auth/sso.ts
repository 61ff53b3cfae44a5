import { decodeJwt } from "jose";
import { customFetch, type NextAuthConfig } from "next-auth";
import type { Claims } from "../services/sessions/claims";
import type { SsoSettings } from "../sso-settings";

export const SSO_PROVIDER = "sso";

const PROVIDER_TIMEOUT_MS = 10_000;

export function ssoProvider({
  issuer,
  clientId,
  clientSecret,
  name,
  scopes,
}: SsoSettings): NextAuthConfig["providers"][number] {
  return {
    id: SSO_PROVIDER,
    type: "oidc",
    name,
    issuer,
    clientId,
    clientSecret,
    authorization: { params: { scope: scopes } },
    checks: ["pkce", "state", "nonce"],
    // Despite its name, this only adds a request for the user info. The ID token is still required and validated.
    idToken: false,
    // No name and no picture, which would only swell the cookie.
    profile: () => ({}),
    [customFetch]: (address, options) =>
      fetch(address, { ...options, signal: AbortSignal.timeout(PROVIDER_TIMEOUT_MS) }),
  };
}

/** Providers differ in which of the two holds groups and email. One's word on an email never vouches for the other's. */
export function mergeClaims(idToken: string, userInfo: Claims): Claims {
  const signed = decodeJwt(idToken);
  const isOtherEmail = signed.email !== undefined && signed.email !== userInfo.email;
  // `xms_edov` describes the ID token's own `email` claim.
  const xms_edov = signed.email === undefined ? undefined : signed.xms_edov;
  return { ...userInfo, ...(isOtherEmail && { email_verified: undefined }), ...signed, xms_edov };
}
