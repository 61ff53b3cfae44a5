import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { email, shortName } from "@/lib/contracts/identifiers";
import { DEFAULT_QUIET_SECONDS, MICROSOFT_SMTP_SCOPE, SMTP_SECURITIES } from "@/lib/contracts/notifications";
import { Problem } from "@/lib/contracts/problem";
import { hostOf, isLoopback, normalHost } from "./address";
import { signingKey } from "./channels/webhook";
import type { MailTarget, Target } from "./target";

const OVERLAP_MS = 86_400_000;

const distinct = (names: string[]): string[] => [...new Set(names)].sort();
const isWebAddress = (text: string): boolean => URL.canParse(text) && /^https?:$/.test(new URL(text).protocol);
const isSigningSecret = (text: string): boolean =>
  /^whsec_[A-Za-z0-9+/]+={0,2}$/.test(text) && signingKey(text).length >= 24 && signingKey(text).length <= 64;

/** Left empty, a secret field keeps what is stored. */
const secretField = z.string().trim().max(2000).default("");
const url = secretField
  .refine((text) => !text || (isWebAddress(text) && !/\s/.test(text)), "must be one https:// or http:// address")
  .transform((text) => text && new URL(text).href);

const oauthClient = z.object({
  tokenUrl: z
    .string()
    .trim()
    .max(2000)
    .pipe(z.url({ protocol: /^https?$/, error: "must be an https:// address" }))
    .transform((text) => new URL(text))
    .refine((url) => url.protocol === "https:" || isLoopback(hostOf(url.href)), "must be an https:// address")
    // It is shown again, so it must hold no secret.
    .refine((url) => url.href === url.origin + url.pathname, "must hold no user name, password or query")
    .transform((url) => url.href),
  clientId: z.string().trim().min(1, "is needed for OAuth").max(254),
  scope: z.string().trim().min(1, "is needed for OAuth").max(1000).default(MICROSOFT_SMTP_SCOPE),
});

const common = {
  /** Left out to add a destination. */
  id: z.string().max(64).optional(),
  revision: z.string().optional(),
  name: shortName,
  groups: z.array(shortName).max(50).default([]).transform(distinct),
  quietSeconds: z.int().min(1).max(3600).default(DEFAULT_QUIET_SECONDS),
};

export const destinationSchema = z.discriminatedUnion("channel", [
  z.object({ ...common, channel: z.literal("slack"), url }),
  z.object({
    ...common,
    channel: z.literal("webhook"),
    url,
    secret: secretField.refine((text) => !text || isSigningSecret(text), "must be whsec_ and 24 to 64 bytes in base64"),
  }),
  z.object({
    ...common,
    channel: z.literal("email"),
    host: z.string().trim().max(253).transform(normalHost).pipe(z.string("must be a host name alone, with no port")),
    port: z.int("must be a whole number").min(1).max(65_535),
    security: z.enum(SMTP_SECURITIES),
    username: z.string().trim().max(254).default(""),
    password: z.string().max(2000).default(""),
    oauth: oauthClient.optional(),
    clientSecret: secretField,
    from: email,
    to: z.array(email).min(1, "needs an address").max(50).transform(distinct),
  }),
]);

export type DestinationInput = z.input<typeof destinationSchema>;
type Parsed = z.output<typeof destinationSchema>;

function required(value: string | undefined, fault: string): string {
  if (!value) throw new Problem("invalid_request", fault);
  return value;
}

function mailTarget(input: Extract<Parsed, { channel: "email" }>, stored: MailTarget | undefined): MailTarget {
  const { channel, host, port, security, username, oauth, from, to } = input;
  const target = { channel, host, port, security, username, ...(oauth && { oauth }), from, to };
  if (!username) {
    if (oauth) throw new Problem("invalid_request", "OAuth needs the mailbox’s address as the user name.");
    if (input.password) throw new Problem("invalid_request", "A password needs a user name.");
    return { ...target, password: "" };
  }
  if (security === "none" && !isLoopback(host)) {
    throw new Problem(
      "invalid_request",
      `A ${oauth ? "token" : "password"} is never sent unencrypted. Choose STARTTLS or TLS.`,
    );
  }
  // Otherwise an admin could learn the stored secret, or a token issued for it, by naming a server of their own.
  const isSameServer = (["host", "port", "security", "username", "oauth"] as const).every((key) =>
    isDeepStrictEqual(stored?.[key], input[key]),
  );
  const password = (oauth ? input.clientSecret : input.password) || (isSameServer ? stored?.password : undefined);
  const fault = oauth
    ? "Enter the client secret. A stored one is only used for the same server, user and OAuth client."
    : "Enter the password. A stored one is only used for the same server and user.";
  return { ...target, password: required(password, fault) };
}

/** The target that results from applying the input to what is stored. */
export function targetFrom(input: Parsed, stored: Target | undefined, now: string): Target {
  if (input.channel === "email") return mailTarget(input, stored?.channel === "email" ? stored : undefined);
  const url = required(input.url || (stored && "url" in stored ? stored.url : undefined), "Enter the URL.");
  if (input.channel === "slack") return { channel: "slack", url };
  const before = stored?.channel === "webhook" ? stored : undefined;
  const secret = required(input.secret || before?.secret, "Enter or generate a signing secret.");
  if (!before || before.secret === secret) return { ...before, channel: "webhook", url, secret };
  const until = new Date(Date.parse(now) + OVERLAP_MS).toISOString();
  return { channel: "webhook", url, secret, retiring: { secret: before.secret, until } };
}
