import { once } from "node:events";
import { createServer } from "node:http";
import { exportJWK, generateKeyPair } from "jose";
import Provider from "oidc-provider";

/** A real OpenID provider on loopback. It asks nothing: whoever `arriving` names is signed in, or nobody. */
export async function startProvider(siteUrl) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  // Not localhost, so that to a browser the provider is another site.
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const { privateKey } = await generateKeyPair("RS256", { extractable: true });
  const local = {
    arriving: undefined,
    env: {
      COUNTERSIGN_OIDC_ISSUER: issuer,
      COUNTERSIGN_OIDC_CLIENT_ID: "countersign",
      COUNTERSIGN_OIDC_CLIENT_SECRET: "a test secret",
    },
    stop: () => server.close().closeAllConnections(),
  };
  const provider = new Provider(issuer, {
    clients: [
      { client_id: "countersign", client_secret: "a test secret", redirect_uris: [`${siteUrl}/api/auth/callback/sso`] },
    ],
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: ["a test cookie key"] },
    claims: { email: ["email", "email_verified", "xms_edov"], profile: ["groups"] },
    conformIdTokenClaims: false,
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 60, Grant: 60, IdToken: 60, Interaction: 60, Session: 60 },
    // Claims go in the user info, except those under `idToken`.
    findAccount: (_, accountId) => ({
      accountId,
      claims: (use) => (use === "id_token" ? { sub: accountId, ...local.arriving.idToken } : local.arriving),
    }),
  });

  // Like Entra ID, it takes PKCE without saying so. Sign-in must not depend on what is advertised.
  provider.use(async (context, next) => {
    await next();
    delete context.body?.code_challenge_methods_supported;
  });

  async function answer() {
    if (!local.arriving) return { error: "access_denied" };
    const grant = new provider.Grant({ accountId: local.arriving.sub, clientId: "countersign" });
    grant.addOIDCScope("openid email profile");
    return { login: { accountId: local.arriving.sub }, consent: { grantId: await grant.save() } };
  }
  const serve = provider.callback();
  server.on("request", async (request, response) =>
    request.url.startsWith("/interaction/")
      ? provider.interactionFinished(request, response, await answer())
      : serve(request, response),
  );
  return local;
}
