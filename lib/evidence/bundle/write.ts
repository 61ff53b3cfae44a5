import { base64 } from "@scure/base";
import { digestOfBytes } from "@/lib/json/canonical";
import { attachmentDigestOf, policyCitedBy } from "../citations";
import { EvidenceError } from "../error";
import { jsonSchemaFiles } from "../json-schemas";
import type { Signer } from "../note";
import { type Piece, piecesOf } from "../pieces";
import type { Rotation } from "../rotation";
import { entryOf, type LogLine, type ProvenLine, provenPages, type Snapshot } from "../snapshot";
import type { Hash } from "../tree";
import { instructionsFor } from "./instructions";
import * as layout from "./manifest";
import { proofConverter } from "./proof-converter";
import { FileMeter } from "./source";

export interface BundleContents extends Snapshot {
  /** The signed note of `head`. */
  readonly checkpoint: string;
  readonly signer: Signer;
  readonly rotations: Rotation[];
  readonly exportedAt: string;
  readonly exportedBy: string;
  /** The canonical document of a policy version. */
  policy(version: string): Promise<string>;
}

/**
 * Writes a bundle. The log is read once for each long file, so that none has to be held back. The manifest comes
 * last, and is signed only when every entry, policy and intention has been checked against the head.
 */
export async function* bundlePieces(contents: BundleContents): AsyncGenerator<Piece> {
  const listed: layout.ListedFile[] = [];
  const policies = new Map<string, string>();
  const proven = new FileMeter();
  const encodeProof = proofConverter(base64.encode);
  let count = 0;

  async function* file(path: string, texts: AsyncIterable<string> | string[]): AsyncGenerator<Piece> {
    const meter = new FileMeter();
    for await (const piece of piecesOf(path, texts)) {
      meter.addText(piece.text);
      yield piece;
    }
    listed.push({ path, size: meter.size, digest: meter.digest() });
  }

  async function* companionLines(): AsyncGenerator<string> {
    for await (const page of provenPages(contents)) {
      count += page.length;
      proven.addText(textOf(page));
      for (const cited of page.map((line) => policyCitedBy(entryOf(line)))) {
        if (cited) policies.set(cited.version, cited.digest);
      }
      yield page.map((line) => companionLine(line, encodeProof)).join("");
    }
  }

  yield* file(contents.filter ? layout.PROOFS : layout.FINGERPRINTS, companionLines());
  yield* file(layout.ENTRIES, entryLines(contents));
  if (listed.at(-1)!.digest !== proven.digest()) {
    throw new EvidenceError("The stored entries changed while they were being read.");
  }
  if (contents.intentions) yield* file(layout.INTENTIONS, intentionLines(contents, contents.intentions));
  for (const [version, digest] of policies) {
    const document = await contents.policy(version);
    if (digestOfBytes(document) !== digest)
      throw new EvidenceError(`Policy version ${version} is not as it was logged.`);
    yield* file(layout.policyPath(version), [document]);
  }
  for (const [path, text] of jsonSchemaFiles()) yield* file(`schemas/${path}`, [text]);
  yield* file(layout.INSTRUCTIONS, [instructionsFor(contents)]);
  yield* file(layout.CHECKPOINT, [contents.checkpoint]);

  const manifest = {
    exported_at: contents.exportedAt,
    exported_by: contents.exportedBy,
    filter: contents.filter,
    entry_count: count,
    key_rotations: contents.rotations,
    files: listed,
  };
  yield { path: layout.MANIFEST, text: layout.signManifest(manifest, contents.signer) };
}

function textOf(page: readonly LogLine[]): string {
  return page.map(({ text }) => `${text}\n`).join("");
}

async function* entryLines(snapshot: Snapshot): AsyncGenerator<string> {
  for await (const page of snapshot.pages()) yield textOf(page);
}

function companionLine({ index, leaf, proof }: ProvenLine, encodeProof: (proof: readonly Hash[]) => string[]): string {
  if (!proof) return `${layout.fingerprintOf(leaf)}\n`;
  return `${JSON.stringify({ index, leaf: base64.encode(leaf), proof: encodeProof(proof) })}\n`;
}

async function* intentionLines(snapshot: Snapshot, open: NonNullable<Snapshot["intentions"]>): AsyncGenerator<string> {
  for await (const page of provenPages(snapshot)) {
    for await (const { index, entry, attachment: text = null } of open(page)) {
      const digest = attachmentDigestOf(entry);
      if (!digest) continue;
      if (text !== null && digestOfBytes(text) !== digest) {
        throw new EvidenceError(`The text stored beside entry ${index} is not the one that was logged.`);
      }
      yield `${JSON.stringify({ index, text })}\n`;
    }
  }
}
