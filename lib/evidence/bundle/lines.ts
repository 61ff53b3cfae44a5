import { concatBytes } from "@noble/hashes/utils.js";
import type { z } from "zod";
import { decodeUtf8 } from "@/lib/json/strict";
import { BundleFault } from "./fault";
import type { ListedFile } from "./manifest";
import { type BundleSource, fileChanged, FileMeter } from "./source";

const LINE_FEED = 0x0a;
/** Far above the longest line that an export writes, which is a largest request with every character escaped. */
const MAX_LINE_MIB = 64;

/** Reads a listed file line by line: `reader.buffered() ?? (await reader.next())` waits only once per chunk. */
export class LineReader {
  private readonly chunks: AsyncIterator<Uint8Array>;
  private readonly meter = new FileMeter();
  private chunk: Uint8Array = new Uint8Array();
  private at = 0;
  /** The number of the line last returned. */
  line = 0;

  constructor(
    source: BundleSource,
    readonly file: ListedFile,
  ) {
    this.chunks = source.read(file.path)[Symbol.asyncIterator]();
  }

  /** The next line, without its line feed, if it has already arrived. */
  buffered(): Uint8Array | undefined {
    const end = this.chunk.indexOf(LINE_FEED, this.at);
    if (end === -1) return undefined;
    const line = this.chunk.subarray(this.at, end);
    this.at = end + 1;
    this.line++;
    return line;
  }

  /** The next line, which must exist. */
  async next(): Promise<Uint8Array> {
    const pieces: Uint8Array[] = [];
    for (let length = 0; ;) {
      const last = this.buffered();
      if (last) return concatBytes(...pieces, last);
      length += this.chunk.length - this.at;
      pieces.push(this.chunk.subarray(this.at));
      if (length > MAX_LINE_MIB * 2 ** 20) throw this.faultInNextLine(`The line is longer than ${MAX_LINE_MIB} MiB.`);
      if (!(await this.pull())) {
        throw this.faultInNextLine(
          length > 0 ? "The line is cut short." : "The file ends early: this line and any after it were dropped.",
        );
      }
    }
  }

  /** Requires that the file ends here and has its signed digest. */
  async finish(): Promise<void> {
    do {
      if (this.at < this.chunk.length) throw this.faultInNextLine("This line was added after the bundle was signed.");
    } while (await this.pull());
    if (this.meter.size !== this.file.size || this.meter.digest() !== this.file.digest) {
      throw fileChanged(this.file.path);
    }
  }

  async close(): Promise<void> {
    await this.chunks.return?.();
  }

  private async pull(): Promise<boolean> {
    const { done, value } = await this.chunks.next();
    if (done) return false;
    this.meter.add(value);
    this.chunk = value;
    this.at = 0;
    return true;
  }

  private faultInNextLine(message: string): BundleFault {
    return new BundleFault("file_changed", message, this.file.path, this.line + 1);
  }
}

/** Reads a line of a file that runs beside the entries. */
export function parseSideLine<Line>(
  schema: z.ZodType<Line>,
  line: Uint8Array,
  refuse: (message: string) => BundleFault,
): Line {
  try {
    return schema.parse(JSON.parse(decodeUtf8(line)));
  } catch {
    throw refuse("The line is malformed.");
  }
}
