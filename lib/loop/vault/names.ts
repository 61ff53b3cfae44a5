// What a field's name says of its value.
import { SECRET_NAME } from "@/lib/approval/secrets";
import { type Json, type JsonObject, member } from "@/lib/json/value";

const SECRET_ENDING =
  /(?:^|_)(?:pass|pw|sig|amz_signature|psk|auth|jwt|bearer|(?:r[ow])?community|key_material|otp_seed|cookies|privkey|prv|passkey|totp|cvc|mnemonic|(?:api|access|auth|refresh)_tokens|(?:recovery|backup)_codes?|(?:api|access|private|secret|shared|preshared|encryption|master|licen[cs]e|auth|ssh|tls|account|client|session|app|wpa|hmac)_keys?)$/;
const SECRET_INSIDE = /(?:^|_)(?:password|passwd|passphrase|secret|private_key|api_key)_/;
/** As in `password_changed_at`, which tells about a secret without being one. */
const ABOUT_A_SECRET =
  /_(?:id|name|arn|ref|path|file|url|type|length|policy|count|at|date|days|age|set|expires|expiry|changed|required|enabled|authentication|status)$/;
const HOST =
  /(?:^|_)(?:hosts?|host_?names?|fqdns?|domains?|servers?|(?:domain|server|computer|machine|dns|node)_?name)$/;
const MAC = /(?:^|_)(?:mac|mac_?addr(?:ess)?|hw_?addr|bssid)$/;
const VERSION = /(?:^|_)(?:versions?|ver|firmware|revision|release|build)$/;
/** Only the end of a name is read, which bounds the work. */
const LONGEST_NAME = 80;

/** Such a word tells of a value without being one. Held as a secret, it would be hidden wherever else it stood. */
export const NO_VALUE =
  /^[(<[]?(?:true|false|null|none|nil|undefined|yes|no|enabled|disabled|required|expired|invalid|missing|hidden|redacted|[*•]+|)[)>\]]?$/i;

/** Where a Kubernetes Secret has its values. */
export const SECRET_DATA = /^(?:data|stringData)$/;

export type FieldKind = "SECRET" | "HOSTNAME" | "MAC_ADDRESS" | "VERSION" | undefined;

export function kindNamed(name: string): FieldKind {
  const words = name
    .slice(-LONGEST_NAME)
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .replace(/[^a-z]+/g, "_")
    .replace(/_$/, "");
  if (SECRET_NAME.test(words) || SECRET_ENDING.test(words)) return "SECRET";
  if (SECRET_INSIDE.test(words) && !ABOUT_A_SECRET.test(words)) return "SECRET";
  if (HOST.test(words)) return "HOSTNAME";
  if (VERSION.test(words)) return "VERSION";
  return MAC.test(words) ? "MAC_ADDRESS" : undefined;
}

export function kindOfField(key: string, object: JsonObject): FieldKind {
  // A firewall counts what passed under this name.
  if (/^pass$/i.test(key) && typeof object[key] !== "string") return undefined;
  if (SECRET_DATA.test(key) && member(object, "kind") === "Secret") return "SECRET";
  if (key === "Value" && member(object, "Type") === "SecureString") return "SECRET";
  // Settings and headers are often listed as `{name, value}` or `{ParameterKey, ParameterValue}`.
  const prefix = /^(\w{0,20})value$/i.exec(key)?.[1];
  if (prefix === undefined) return kindNamed(key);
  const label = ["name", "Name", "key", "Key"].map((name) => member(object, prefix + name)).find(Boolean);
  return kindNamed(key) ?? (typeof label === "string" ? kindNamed(label) : undefined);
}

/** As in `["X-Api-Key", "k3y"]`, but not in a list of two names or of `NAME=value` settings. */
export function isSecretPair([name, value, ...rest]: Json[]): boolean {
  const isPair = typeof name === "string" && typeof value === "string" && rest.length === 0;
  return isPair && !/=./.test(name) && kindNamed(name) === "SECRET" && isNoPlainWord(value) && !kindNamed(value);
}

/** Tells `hunter2` from a word of a sentence. */
export function isNoPlainWord(value: string): boolean {
  return value.length >= 4 && /[\d!@#$%^&*+]|[a-z][A-Z]/.test(value);
}
