// next-auth carries the session's id in an encrypted cookie. Of its HTTP routes only the provider's way back is
// mounted: server actions call the rest.
import { cookies } from "next/headers";
import type { NextRequest } from "next/server";
import NextAuth, { CredentialsSignin, type NextAuthConfig } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { Problem } from "@/lib/contracts/problem";
import { asProblem } from "../failure";
import type { Gate } from "../gate";
import { logger } from "../logger";
import { CLIENT_ADDRESS_HEADER, currentGate } from "../runtime";
import { FAMILIAR_SECONDS } from "../services/sessions/familiar";
import { SESSION_SECONDS, type SessionClaim } from "../services/sessions/session";
import { signIn } from "../services/sessions/sign-in";
import { signInBySso } from "../services/sessions/sign-in-by-sso";
import { getCookiePrefix } from "./session-cookie";
import { mergeClaims, SSO_PROVIDER, ssoProvider } from "./sso";

class Refusal extends CredentialsSignin {
  constructor(readonly problem: Problem) {
    super();
  }
}

function passwordProvider(gate: Gate, markCookie: string, secure: boolean): NextAuthConfig["providers"][number] {
  return Credentials({
    credentials: { email: {}, password: {} },
    async authorize(typed, { headers }) {
      const jar = await cookies();
      const { sessionId, email, mark } = await signIn(gate, {
        email: String(typed.email),
        password: String(typed.password),
        clientAddress: headers.get(CLIENT_ADDRESS_HEADER) ?? "",
        mark: jar.get(markCookie)?.value,
        userAgent: headers.get("user-agent") ?? "",
      }).catch((error: unknown) => Promise.reject(new Refusal(asProblem(error))));
      jar.set(markCookie, mark, { httpOnly: true, sameSite: "strict", secure, maxAge: FAMILIAR_SECONDS });
      return { id: sessionId, email };
    },
  });
}

function configure(request: NextRequest | undefined): NextAuthConfig {
  const gate = currentGate();
  // next-auth reads its address from here alone. Redirects stay relative, so any host name of the server works.
  process.env.AUTH_URL = gate.publicUrl;
  const { sso } = gate.settings;
  const secure = gate.publicUrl.startsWith("https:");
  const prefix = getCookiePrefix(gate);
  return {
    secret: gate.keys.sessionSecret,
    trustHost: true,
    useSecureCookies: secure,
    cookies: {
      sessionToken: { name: `${prefix}.session` },
      callbackUrl: { name: `${prefix}.callback` },
      state: { name: `${prefix}.state` },
      nonce: { name: `${prefix}.nonce` },
      pkceCodeVerifier: { name: `${prefix}.verifier` },
    },
    pages: { signIn: "/login", error: "/login" },
    session: { strategy: "jwt", maxAge: SESSION_SECONDS },
    providers: [passwordProvider(gate, `${prefix}.browser`, secure), ...(sso ? [ssoProvider(sso)] : [])],
    callbacks: {
      async signIn({ user, account, profile }) {
        if (account?.provider !== SSO_PROVIDER) return true;
        const result = await signInBySso(gate, {
          claims: mergeClaims(account.id_token!, { ...profile }),
          userAgent: request?.headers.get("user-agent") ?? "",
          session: await readClaim(),
        });
        if (typeof result === "string") return `/login?error=${result}`;
        // next-auth makes the cookie from this object.
        Object.assign(user, { id: result.sessionId, email: result.email });
        return true;
      },
      session: ({ session, token }) => ({ ...session, user: { id: token.sub, email: token.email } }),
    },
    logger: {
      error(error) {
        if (error instanceof Refusal) return;
        const { err, error: providerSaid } = (error.cause ?? {}) as { err?: Error; error?: string };
        logger.warn({ err: err ?? error, providerSaid }, "A sign-in or a session cookie failed");
      },
    },
  };
}

const nextAuth = NextAuth(configure);

/** What this request's cookie claims. Only `resumeSession` says whether that still holds. */
export async function readClaim(): Promise<SessionClaim | undefined> {
  const { id, email } = (await nextAuth.auth())?.user ?? {};
  return id && email ? { sessionId: id, email } : undefined;
}

export async function startBrowserSession(email: string, password: string): Promise<void> {
  try {
    await nextAuth.signIn("credentials", { email, password, redirect: false, redirectTo: "/" });
  } catch (error) {
    throw error instanceof Refusal ? error.problem : error;
  }
}

/** The provider's address, to which the browser must go next. */
export async function startSsoSignIn(returnTo: string): Promise<string> {
  if (!currentGate().settings.sso) throw new Problem("not_found", "Single sign-on is not set up.");
  return nextAuth.signIn(SSO_PROVIDER, { redirect: false, redirectTo: returnTo });
}

export async function finishSsoSignIn(request: NextRequest): Promise<Response> {
  return currentGate().settings.sso ? nextAuth.handlers.GET(request) : new Response(null, { status: 404 });
}

export async function forgetBrowserSession(): Promise<void> {
  await nextAuth.signOut({ redirect: false, redirectTo: "/" });
}
