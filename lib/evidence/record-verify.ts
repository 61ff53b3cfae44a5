import { sha256 } from "#sha256";
import { base64 } from "@scure/base";
import { canonicalJson, digestOfBytes } from "@/lib/json/canonical";
import { isJsonObject, type Json } from "@/lib/json/value";
import { verifyEd25519 } from "./ed25519";
import { describeIssues } from "./error";
import type { Signer } from "./note";
import { type DecisionRecord, publishedRecordSchema, RECORD_SCHEMA_VERSION } from "./record";

export type RecordFaultCode =
  "unsupported_schema_version" | "schema_invalid" | "record_hash_mismatch" | "signature_invalid";

interface RecordClaim {
  /** The digest that was kept for the record. */
  readonly digest: string;
  /** The key must come from somewhere other than the record. */
  readonly signed?: { readonly signature: Uint8Array; readonly publicKey: Uint8Array };
}

export interface RecordReport {
  readonly ok: boolean;
  readonly code: RecordFaultCode | null;
  readonly message: string;
}

/** The record's canonical form, its digest, and a detached signature (base64) over the digest's 32 bytes. */
export function signRecord(record: DecisionRecord, signer: Signer): Record<"text" | "digest" | "signature", string> {
  const text = canonicalJson(record);
  return { text, digest: digestOfBytes(text), signature: base64.encode(signer.sign(sha256(text))) };
}

/** Checks any producer's decision record: version, shape, digest, then signature. The first failure is reported. */
export function verifyRecord(record: Json, { digest, signed }: RecordClaim): RecordReport {
  const fault = (code: RecordFaultCode, message: string): RecordReport => ({ ok: false, code, message });
  const version = isJsonObject(record) ? record.schema_version : undefined;
  if (typeof version === "string" && version !== RECORD_SCHEMA_VERSION) {
    return fault(
      "unsupported_schema_version",
      `The record has schema version ${JSON.stringify(version.slice(0, 40))} and only ${RECORD_SCHEMA_VERSION} is ` +
        "supported. It was not interpreted: keep it for review.",
    );
  }
  const { error } = publishedRecordSchema.safeParse(record);
  if (error) return fault("schema_invalid", `The record does not fit its schema: ${describeIssues(error)}`);
  const text = canonicalJson(record);
  const actual = digestOfBytes(text);
  if (actual !== digest) return fault("record_hash_mismatch", `The record's digest is ${actual}, not ${digest}.`);
  if (signed && !verifyEd25519(signed.signature, sha256(text), signed.publicKey)) {
    return fault("signature_invalid", "The signature was not made over this record's digest with this key.");
  }
  const signature = signed ? "Its signature verifies." : "No signature was given, so its origin was not checked.";
  return { ok: true, code: null, message: `The record fits its schema and matches the digest. ${signature}` };
}
