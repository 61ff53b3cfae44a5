import { startSha256 } from "#sha256";
import { hex } from "@scure/base";
import { BundleFault } from "./fault";
import type { ListedFile } from "./manifest";

/** A bundle's files, wherever they are kept. Paths are relative, with `/` between folders. */
export interface BundleSource {
  readonly paths: readonly string[];
  /** May be called again for the same path, and for several paths at once. */
  read(path: string): AsyncIterable<Uint8Array>;
  /** Checks whatever holds the files. It comes last, as a fault in a file can be told more exactly. */
  finish?(): Promise<void>;
}

/** An exported zip's comment is `sha256:` and the hex digest of all the bytes before it. */
export const ZIP_DIGEST_LENGTH = 71;

const encoder = new TextEncoder();
const scratch = new Uint8Array(131_072);

/** Measures a file as it streams past. */
export class FileMeter {
  private readonly hash = startSha256();
  size = 0;

  add(chunk: Uint8Array): void {
    this.hash.update(chunk);
    this.size += chunk.length;
  }

  /** Encodes through one small buffer, so that a long export leaves no garbage outside the heap. */
  addText(text: string): void {
    for (let at = 0; at < text.length;) {
      const { read, written } = encoder.encodeInto(text.slice(at), scratch);
      this.add(scratch.subarray(0, written));
      at += read;
    }
  }

  /** Ends the measurement. */
  digest(): string {
    return `sha256:${hex.encode(this.hash.digest())}`;
  }
}

export function fileChanged(path: string): BundleFault {
  return new BundleFault("file_changed", "The file is not the one that was signed: its digest differs.", path);
}

/** Reads no further than the signed size, however much an archive would unpack. */
export async function isAsListed(source: BundleSource, { path, size, digest }: ListedFile): Promise<boolean> {
  const meter = new FileMeter();
  for await (const chunk of source.read(path)) {
    meter.add(chunk);
    if (meter.size > size) return false;
  }
  return meter.size === size && meter.digest() === digest;
}
