import type { JSONWebKeySet, JWTPayload, JWTVerifyGetKey } from "jose";
import { digestOfJson } from "@/lib/json/canonical";
import { parseExactJson } from "@/lib/json/large-integers";
import { isJsonObject, type JsonObject } from "@/lib/json/value";
import { GrantError, UnavailableError } from "./errors";
import { freezeArguments } from "./freeze";
import { memoryReplayStore, type ReplayStore } from "./replay-store";
import { serverUrl } from "./settings";

const CLOCK_TOLERANCE_SECONDS = 5;
/** A grant is remembered for this long after it expires, which outlasts the tolerance and any slow check. */
const MEMORY_SECONDS = 60;

const processStore = memoryReplayStore();
const publishedKeys = new Map<string, JWTVerifyGetKey>();

/** What a tool's server was asked to do, and the grant that came with it. */
export interface GrantedCall {
  capability: string;
  args: unknown;
  grant: unknown;
}

export interface VerifyGrantOptions {
  /** The namespace that this server acts for. Give it whenever `capability` is the caller's word. */
  audience?: string | undefined;
  /** Where the key set is fetched from. Default: `COUNTERSIGN_URL`. */
  url?: string | undefined;
  /** The server's public address, if `url` is another way to it. */
  issuer?: string | undefined;
  /** A saved copy of `/.well-known/jwks.json`, so that nothing is fetched. */
  keys?: JSONWebKeySet | undefined;
  /** Default: this process's memory. */
  replayStore?: ReplayStore | undefined;
}

export interface VerifiedGrant {
  agent: string;
  capability: string;
  /** A private copy of the arguments that were checked. */
  args: JsonObject;
  decisionId: string;
}

/** For a tool's own server: resolves, once for each grant, if the gate let exactly this call through. */
export async function verifyGrant(call: GrantedCall, options: VerifyGrantOptions = {}): Promise<VerifiedGrant> {
  const { capability, grant } = call;
  if (typeof grant !== "string" || grant === "") throw new GrantError("grant_missing", "The call has no grant.");
  if (!isJsonObject(call.args)) throw new GrantError("grant_mismatch", "The call's arguments are not an object.");
  const args = parseExactJson(freezeArguments(call.args)) as JsonObject;

  const claims = await signedClaims(grant, options);
  if (options.audience !== undefined && claims.aud !== options.audience) {
    throw new GrantError("grant_mismatch", "The grant is for another namespace.");
  }
  if (claims.capability !== capability) throw new GrantError("grant_mismatch", "The grant is for another capability.");
  if (claims.args_digest !== digestOfJson(args)) {
    throw new GrantError("grant_mismatch", "The grant is for other arguments.");
  }
  // Last, so that a wrong call does not use up the right one's grant.
  const keepUntil = new Date((claims.exp! + MEMORY_SECONDS) * 1000);
  if ((await (options.replayStore ?? processStore).claim(claims.jti!, keepUntil)) !== true) {
    throw new GrantError("grant_replayed", "The grant has already been used.");
  }
  return { agent: claims.sub!, capability, args, decisionId: claims.jti! };
}

async function signedClaims(grant: string, options: VerifyGrantOptions): Promise<JWTPayload> {
  // Loaded here, so that agents, which check no grants, never pay for it.
  const jose = await import("jose");
  const issuer = serverUrl(options.issuer ?? options.url);
  const keys = options.keys ? jose.createLocalJWKSet(options.keys) : keysAt(serverUrl(options.url), jose);
  try {
    const { payload } = await jose.jwtVerify(grant, keys, {
      algorithms: ["EdDSA"],
      // A server on loopback calls itself localhost, however it is reached.
      issuer: [issuer, issuer.replace(/\/\/(127\.0\.0\.1|\[::1\])(?=:|$)/, "//localhost")],
      requiredClaims: ["exp", "jti", "sub"],
      clockTolerance: CLOCK_TOLERANCE_SECONDS,
    });
    return payload;
  } catch (cause) {
    if (cause instanceof UnavailableError) throw cause;
    if (cause instanceof jose.errors.JWTExpired) throw new GrantError("grant_expired", "The grant has expired.");
    throw new GrantError("grant_invalid", `This is not a grant from ${issuer}: ${(cause as Error).message}.`);
  }
}

function keysAt(url: string, { createRemoteJWKSet, errors }: typeof import("jose")): JWTVerifyGetKey {
  if (!publishedKeys.has(url)) {
    const remote = createRemoteJWKSet(new URL(`${url}/.well-known/jwks.json`), { cooldownDuration: 2000 });
    publishedKeys.set(url, (header, token) =>
      remote(header, token).catch((cause: unknown) => {
        if (cause instanceof errors.JWKSNoMatchingKey) throw cause;
        throw new UnavailableError("unreachable", `The keys that sign grants cannot be read from ${url}.`, { cause });
      }),
    );
  }
  return publishedKeys.get(url)!;
}
