import { type Command, InvalidArgumentError } from "commander";
import { Problem } from "@/lib/contracts/problem";
import { digestAsTyped } from "@/lib/evidence/typed-digest";
import type { Json } from "@/lib/json/value";
import { EXIT_FAULT, readTextFile } from "../io";

interface VerifyOptions {
  digest: string;
  signature?: string;
  publicKey?: string;
  json?: boolean;
}

export function addRecordCommands(program: Command): void {
  const record = program.command("record").description("check single decision records, offline");

  record
    .command("digest")
    .description("print the SHA-256 digest of a JSON file's canonical form")
    .argument("<file>")
    .action(async (file: string) => {
      const { digestOfJson } = await import("@/lib/json/canonical");
      console.log(digestOfJson(await readJsonFile(file)));
    });

  record
    .command("verify")
    .description("check a decision record's schema, digest and signature")
    .argument("<file>")
    .requiredOption("--digest <digest>", "the digest that was kept for the record", parseDigest)
    .option("--signature <base64>", "a detached Ed25519 signature over the digest's 32 bytes")
    .option("--public-key <hex>", "the signer's public key in hex, or the log's verifier key")
    .option("--json", "print the result as JSON")
    .action(async (file: string, { digest, signature, publicKey, json }: VerifyOptions) => {
      if ((signature === undefined) !== (publicKey === undefined)) {
        throw new Problem("invalid_request", "Give --signature and --public-key together.");
      }
      const { verifyRecord } = await import("@/lib/evidence/record-verify");
      const signed =
        signature === undefined || publicKey === undefined
          ? undefined
          : { signature: Buffer.from(signature, "base64"), publicKey: await readPublicKey(publicKey.trim()) };
      const report = verifyRecord(await readJsonFile(file), { digest, signed });
      const verdict = report.ok ? "Verified" : `FAILED (${report.code})`;
      console.log(json ? JSON.stringify(report) : `${verdict}: ${report.message}`);
      if (!report.ok) process.exitCode = EXIT_FAULT;
    });
}

function parseDigest(text: string): string {
  const digest = digestAsTyped(text);
  if (!digest) throw new InvalidArgumentError('A digest is "sha256:" and 64 hex digits.');
  return digest;
}

async function readPublicKey(text: string): Promise<Uint8Array> {
  const { parsePublicKey } = await import("@/lib/evidence/note");
  try {
    return parsePublicKey(text);
  } catch {
    throw new Problem("invalid_request", "--public-key must be 64 hex digits or a whole verifier key.");
  }
}

async function readJsonFile(path: string): Promise<Json> {
  const { parseStrictJson } = await import("@/lib/json/strict");
  const text = await readTextFile(path);
  try {
    return parseStrictJson(text);
  } catch (error) {
    throw new Problem("malformed_json", `${path}: ${(error as Error).message}`);
  }
}
