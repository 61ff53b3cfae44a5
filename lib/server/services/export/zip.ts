import { createHash } from "node:crypto";
import { pipeline, type Readable, Transform } from "node:stream";
import { finished } from "node:stream/promises";
import { ZipFile } from "yazl";
import { ZIP_DIGEST_LENGTH } from "@/lib/evidence/bundle/source";
import type { Piece } from "@/lib/evidence/pieces";
import { filesOf } from "./files";

/** Digests do not shrink, so higher levels cost time and save little. */
const COMPRESSION_LEVEL = 2;

/** Packs an export as it is read. On an error the stream fails before the zip's directory, so no tool opens it. */
export function zipOf(pieces: AsyncIterable<Piece>): Readable {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  const abandoned = new AbortController();
  output.once("close", () => abandoned.abort());

  async function pack(): Promise<void> {
    for await (const { path, content } of filesOf(pieces)) {
      zip.addReadStream(content, path, { compressionLevel: COMPRESSION_LEVEL });
      await finished(content, { signal: abandoned.signal }).finally(() => content.destroy());
    }
    zip.end({ comment: " ".repeat(ZIP_DIGEST_LENGTH), forceZip64Format: false });
  }
  const fail = (error: Error): unknown => output.destroy(error);
  zip.on("error", fail);
  pack().catch(fail);
  return pipeline(output, digestAsComment(), () => {});
}

/** Fills in the zip's comment, which is its last bytes, with the digest of everything before it. */
function digestAsComment(): Transform {
  const hash = createHash("sha256");
  let tail = Buffer.of();
  return new Transform({
    transform(chunk: Buffer, _, done) {
      const bytes = Buffer.concat([tail, chunk]);
      const ready = bytes.subarray(0, -ZIP_DIGEST_LENGTH);
      tail = bytes.subarray(ready.length);
      hash.update(ready);
      done(null, ready);
    },
    flush: (done) => done(null, `sha256:${hash.digest("hex")}`),
  });
}
