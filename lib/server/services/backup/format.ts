// A backup's plaintext is gzip over lines of the form NAME, tab, JSON: a header, pages of each table's rows, and last the SHA-256
// of everything before it.
import { createHash } from "node:crypto";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { z } from "zod";
import { isProblem, Problem } from "@/lib/contracts/problem";
import type { RowPage } from "../../db/snapshot";
import { keyFileSchema } from "../../key-file";
import { type BackupFile, readPlaintext } from "./encryption";

const HEADER = "#countersign-backup-1";
const END = "#sha256";
const LINE_FEED = 0x0a;
const CHUNK_BYTES = 256 * 1024;
/** Far above the longest page, which ends with the largest row. */
const MAX_LINE_BYTES = 256 * 1024 * 1024;

const headerSchema = z.strictObject({
  takenAt: z.iso.datetime(),
  migrations: z.array(z.string()).min(1),
  checkpoint: z.string(),
  keys: keyFileSchema,
});
export type BackupHeader = z.infer<typeof headerSchema>;

export async function* backupLines(header: BackupHeader, pages: AsyncIterable<RowPage>): AsyncGenerator<string> {
  const hash = createHash("sha256");
  const hashed = (line: string): string => (hash.update(line), line);
  yield hashed(`${HEADER}\t${JSON.stringify(header)}\n`);
  for await (const { table, rows } of pages) yield hashed(`${table}\t${rows}\n`);
  yield `${END}\t"${hash.digest("hex")}"\n`;
}

/** Reads the whole file and throws unless all of it is intact. */
export async function verifyBackup(file: BackupFile): Promise<BackupHeader> {
  let header: string | undefined;
  for await (const { json } of checkedLines(file)) header ??= json.toString();
  return headerSchema.parse(JSON.parse(header!));
}

/** It throws at the end if the file is damaged, so commit nothing before then. */
export async function* backupPages(file: BackupFile): AsyncGenerator<RowPage> {
  for await (const { name, json } of checkedLines(file))
    if (name !== HEADER) yield { table: name, rows: json.toString() };
}

async function* checkedLines(file: BackupFile): AsyncGenerator<{ name: string; json: Buffer }> {
  const { path } = file;
  const hash = createHash("sha256");
  const damaged = (how: string): Problem => new Problem("integrity_failure", `The backup ${path} is damaged: ${how}.`);
  const foreign = new Problem("invalid_request", `${path} is not a backup in a format that this version can read.`);
  let state: "start" | "rows" | "end" = "start";
  try {
    for await (const line of readLines(file)) {
      const tab = line.indexOf("\t");
      const [name, json] = [line.toString("utf8", 0, tab), line.subarray(tab + 1)];
      if (state === "start" && name !== HEADER) throw foreign;
      if (state === "end") throw damaged("something follows its end");
      state = name === END ? "end" : "rows";
      if (state === "rows") {
        hash.update(line);
        yield { name, json };
      } else if (json.toString() !== `"${hash.digest("hex")}"\n`) throw damaged("it does not match its digest");
    }
  } catch (error) {
    if (isProblem(error)) throw error;
    const { message } = error as Error;
    if ("syscall" in (error as Error)) throw new Problem("invalid_request", `Cannot read ${path}: ${message}`);
    throw message === "incorrect header check" ? foreign : damaged(message);
  }
  if (state !== "end") throw damaged("it is cut short");
}

/** Each with its line feed, if it has one. */
async function* readLines(file: BackupFile): AsyncGenerator<Buffer> {
  const chunks = pipeline(
    Readable.from(readPlaintext(file), { objectMode: false }),
    createGunzip({ chunkSize: CHUNK_BYTES }),
    () => {},
  );
  let pieces: Buffer[] = [];
  let length = 0;
  for await (let chunk of chunks as AsyncIterable<Buffer>) {
    for (let end; (end = chunk.indexOf(LINE_FEED) + 1) > 0; chunk = chunk.subarray(end)) {
      yield Buffer.concat([...pieces, chunk.subarray(0, end)]);
      [pieces, length] = [[], 0];
    }
    pieces.push(chunk);
    if ((length += chunk.length) > MAX_LINE_BYTES) throw new Error("a line is too long");
  }
  if (length > 0) yield Buffer.concat(pieces);
}
