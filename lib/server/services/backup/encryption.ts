// A backup file is in the age format (https://age-encryption.org/v1), so the `age` program can open it too.
import { createReadStream } from "node:fs";
import { pipeline, type Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { ReadableStream as NodeReadableStream } from "node:stream/web";
import { createGzip } from "node:zlib";
import { Decrypter, Encrypter } from "age-encryption";
import { Problem } from "@/lib/contracts/problem";

const AGE_MAGIC = "age-encryption.org/";
const ARMOR_MAGIC = "-----BEGIN AGE ENCRYPTED FILE-----";
const PASSPHRASE_STANZA = /^.*\n-> scrypt /;
/** Room for hundreds of post-quantum recipients. */
const MAX_HEADER_BYTES = 1024 * 1024;
const CHUNK_BYTES = 256 * 1024;

/** A backup file, with the key of its payload if it is encrypted. */
export interface BackupFile {
  path: string;
  fileKey?: Uint8Array | undefined;
}

export interface BackupSecrets {
  /** The text of each identity file, by path. */
  identityFiles?: ReadonlyMap<string, string> | undefined;
  /** Called only if the file is encrypted with a passphrase. */
  getPassphrase?: (() => Promise<string>) | undefined;
}

/** Turns the text of a backup into the bytes of its file. */
export type BackupEncoder = (text: Readable) => Promise<AsyncIterable<Uint8Array>>;

function toWebStream(stream: Readable): ReadableStream<Uint8Array> {
  // Unlike `Readable.toWeb`, this reads one chunk at a time, whatever the stream's high-water mark is.
  return NodeReadableStream.from(stream) as ReadableStream<Uint8Array>;
}

/** `getPassphrase` is called only without `recipients`, because age cannot combine the two. */
export async function createEncoder(
  recipients: string[],
  getPassphrase: () => Promise<string>,
): Promise<BackupEncoder> {
  const encrypter = new Encrypter();
  if (recipients.length === 0) encrypter.setPassphrase(await getPassphrase());
  for (const [index, recipient] of recipients.entries()) {
    try {
      encrypter.addRecipient(recipient.trim());
    } catch {
      // The value is left out, as it may be a secret key given by mistake.
      throw new Problem(
        "invalid_request",
        `--recipient number ${index + 1} is not an age public key. Expected age1..., as \`age-keygen -y FILE\` prints it.`,
      );
    }
  }
  return (text) => {
    // `pipeline` passes an error of `text` on to the gzip stream, whose reader then throws it.
    const compressed = pipeline(text, createGzip({ level: 1, chunkSize: CHUNK_BYTES }), () => {});
    return encrypter.encrypt(toWebStream(compressed));
  };
}

function addIdentities(decrypter: Decrypter, path: string, text: string): void {
  for (const [index, line] of text.split("\n").entries()) {
    const identity = line.trim();
    if (identity === "" || identity.startsWith("#")) continue;
    try {
      decrypter.addIdentity(identity);
    } catch {
      throw new Problem(
        "invalid_request",
        `${path}:${index + 1}: This is not an unencrypted age identity. Expected AGE-SECRET-KEY-..., as \`age-keygen\` writes it.`,
      );
    }
  }
}

/** Derives the file's key once, as a passphrase costs a second and a restore reads the file twice. */
export async function unlockBackup(path: string, secrets: BackupSecrets): Promise<BackupFile> {
  const header = await buffer(createReadStream(path, { end: MAX_HEADER_BYTES })).catch(({ message }: Error) => {
    throw new Problem("invalid_request", `Cannot read ${path}: ${message}`);
  });
  const start = header.toString("latin1", 0, 100);
  if (start.trimStart().startsWith(ARMOR_MAGIC)) {
    throw new Problem("invalid_request", `${path} is in age's ASCII armor. Decrypt it with \`age --decrypt\` first.`);
  }
  if (!start.startsWith(AGE_MAGIC)) return { path };

  const { identityFiles = new Map<string, string>(), getPassphrase } = secrets;
  const decrypter = new Decrypter();
  const hasPassphrase = PASSPHRASE_STANZA.test(start);
  if (hasPassphrase && getPassphrase) decrypter.addPassphrase(await getPassphrase());
  for (const [identityPath, text] of identityFiles) addIdentities(decrypter, identityPath, text);
  try {
    return { path, fileKey: await decrypter.decryptHeader(header) };
  } catch (error) {
    const { message } = error as Error;
    if (!message.startsWith("no identity matched")) {
      throw new Problem("integrity_failure", `The backup ${path} is damaged: ${message}.`);
    }
    const cause = hasPassphrase
      ? "The passphrase is wrong."
      : "It is encrypted to a public key. Pass --identity with the file that holds its secret key.";
    throw new Problem("invalid_request", `Cannot decrypt ${path}. ${cause}`);
  }
}

/** The file's plaintext. Each 64 KiB chunk is authenticated before it is yielded, and a truncated file throws. */
export async function* readPlaintext({ path, fileKey }: BackupFile): AsyncGenerator<Uint8Array> {
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  if (!fileKey) return yield* file;
  const decrypter = new Decrypter();
  decrypter.addIdentity({ unwrapFileKey: () => fileKey });
  yield* await decrypter.decrypt(toWebStream(file));
}
