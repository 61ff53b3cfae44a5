// A change's payload is stored in the clear, so an executor's URL or a vault pattern is encrypted inside it.
import type { SaltedText } from "@/lib/contracts/changes";
import { Problem } from "@/lib/contracts/problem";
import { digestOfJson } from "@/lib/json/canonical";
import { randomHex } from "../../ids";
import type { Keys } from "../../keys";
import { decrypt, encrypt } from "../../log/encryption";
import type { LoopSettingPayload } from "./payload";

const getEncryptionContext = (textDigest: string): string => `change_payloads/${textDigest}`;

export function encryptSecretText(keys: Keys, text: string): { secret: string; textDigest: string } {
  const salted: SaltedText = { text, salt: randomHex(16) };
  const textDigest = digestOfJson(salted);
  const secret = encrypt(keys, getEncryptionContext(textDigest), JSON.stringify(salted)).toString("base64");
  return { secret, textDigest };
}

export function decryptSecretText(keys: Keys, { secret, subject }: LoopSettingPayload): SaltedText {
  const json = decrypt(keys, getEncryptionContext(subject.textDigest), Buffer.from(secret, "base64"));
  if (json === undefined) throw new Problem("invalid_setup", "The key file lacks the key that encrypted this change.");
  return JSON.parse(json) as SaltedText;
}
