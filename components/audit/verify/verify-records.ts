import { concatBytes } from "@noble/hashes/utils.js";
import type { BundleSource } from "@/lib/evidence/bundle/source";
import { decodeBase64, parsePublicKey } from "@/lib/evidence/note";
import type { DecisionRecord } from "@/lib/evidence/record";
import { type RecordReport, verifyRecord } from "@/lib/evidence/record-verify";
import { digestAsTyped } from "@/lib/evidence/typed-digest";
import { digestOfBytes } from "@/lib/json/canonical";
import { decodeUtf8, parseStrictJson } from "@/lib/json/strict";
import { counted } from "@/lib/policy/text";
import { messageOf } from "../fetch-own";
import type { Finding, Given, OnProgress } from "./finding";

const MAX_FILE_BYTES = 16 * 1024 * 1024;

async function readBytes(source: BundleSource, path: string): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source.read(path)) {
    if ((size += chunk.length) > MAX_FILE_BYTES)
      throw new Error("It is over 16 MiB, too large to be part of a record.");
    chunks.push(chunk);
  }
  return concatBytes(...chunks);
}

type Read = (ending: string) => Promise<Uint8Array | undefined>;
type Result = Pick<RecordReport, "ok" | "message"> & { code: string | null };

/** What was typed wins over the files beside the record, which came with it and prove less. */
async function verifyOne(read: Read, given: Given): Promise<Result> {
  const text = async (ending: string): Promise<string> => decodeUtf8((await read(ending)) ?? new Uint8Array()).trim();
  const record = parseStrictJson(await text("json"));
  const digest = digestAsTyped(given.digest || (await text("digest")));
  if (!digest) throw new Error("Its digest is missing or malformed. Add its .digest file, or enter the digest.");
  const signature = given.signature || (await text("sig"));
  if (signature && !given.key) throw new Error("Enter the key to check its signature with.");
  if (!signature && given.key)
    throw new Error("It has no signature for the key to check. Add its .sig file, or clear the key.");
  const signed = signature
    ? { signature: decodeBase64(signature, "The signature"), publicKey: parsePublicKey(given.key) }
    : undefined;
  const report = verifyRecord(record, { digest, signed });
  const intention = report.ok && (await read("intention"));
  if (!intention || digestOfBytes(intention) === (record as DecisionRecord).inputs_digest) return report;
  return {
    ok: false,
    code: "intention_mismatch",
    message: "The intention beside it does not hash to its inputs_digest.",
  };
}

/** Checks every `NAME.json` with the `.digest`, `.sig` and `.intention` files of that name. Stops at the first fault. */
export async function verifyRecords(source: BundleSource, given: Given, onProgress: OnProgress): Promise<Finding> {
  const paths = new Set(source.paths);
  const names = source.paths.flatMap((path) => (path.endsWith(".json") ? path.slice(0, -".json".length) : []));
  const unread = new Set(paths);
  for (const [done, name] of names.entries()) {
    await onProgress(done, names.length);
    const read: Read = async (ending) => {
      unread.delete(`${name}.${ending}`);
      return paths.has(`${name}.${ending}`) ? readBytes(source, `${name}.${ending}`) : undefined;
    };
    const { ok, code, message } = await verifyOne(read, given).catch((error: unknown) => {
      throw new Error(`${name}.json: ${messageOf(error)}`);
    });
    if (code === "unsupported_schema_version")
      return { tone: "caution", lines: [`Not verified (${code}): ${name}.json`, message] };
    if (!ok) return { tone: "danger", lines: [`FAILED (${code}) at ${name}.json`, message] };
  }
  const records = counted(names.length, "decision record");
  const others =
    unread.size > 0 ? [`Not checked: ${counted(unread.size, "other file")}, such as ${[...unread][0]}.`] : [];
  const lines = given.key
    ? [
        `Verified: ${records}.`,
        "The schema, the digest and the signature hold. Single records do not show what else is in the log.",
      ]
    : [
        `Intact but unsigned: ${records}.`,
        "The schema and the digest hold. With no signature, the origin was not checked.",
      ];
  return { tone: given.key ? "good" : "caution", lines: [...lines, ...others] };
}
