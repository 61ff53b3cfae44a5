import { createHmac, createPrivateKey, createPublicKey, type KeyObject, sign } from "node:crypto";
import { sha256 } from "#sha256";
import { Problem } from "@/lib/contracts/problem";
import { isNamedIn, type Signer, verifierKey } from "@/lib/evidence/note";
import { freshKeyFile, freshSecret, type KeyFile, mergeKeyFiles, readKeyFile, writeKeyFile } from "./key-file";

const PKCS8_ED25519_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");
const KEY_ID_SIZE = 4;

export interface EncryptionKey {
  readonly key: Buffer;
  readonly id: Buffer;
  /** How the log's head names the key: its id, or nothing for a log's first. */
  readonly tag: Buffer;
}

/** Every secret of an installation. None of them is ever in the database. */
export interface Keys {
  readonly signer: Signer;
  readonly encryption: EncryptionKey;
  readonly grantKey: KeyObject;
  readonly sessionSecret: string;
  readonly ring: KeyRing;
  /** A MAC that shows a value was written by a holder of the key file. `purpose` keeps its uses apart. */
  seal(purpose: string, text: string): Buffer<ArrayBuffer>;
}

/**
 * The key file in memory. The file only gains keys, and the log's head says which are in force, so a rotation takes
 * effect in one commit and a crash before it leaves nothing worse than an unused key.
 */
export class KeyRing implements Keys {
  readonly ring = this;
  readonly grantKey: KeyObject;
  readonly sessionSecret: string;
  readonly seal: Keys["seal"];
  /** These two are in force at the newest head seen. */
  signer: Signer;
  encryption: EncryptionKey;
  #newestSize = 0;
  #file: KeyFile;
  #signers: Signer[] = [];
  #encryptionKeys: EncryptionKey[] = [];

  constructor(
    private readonly path: string,
    file: KeyFile,
  ) {
    const sealKey = Buffer.from(file.seal, "base64");
    this.seal = (purpose, text) => createHmac("sha256", sealKey).update(`${purpose}\n${text}`).digest();
    this.grantKey = ed25519Key(file.grant);
    this.sessionSecret = file.session;
    this.#file = this.#hold(file);
    this.signer = this.#signers.at(-1)!;
    this.encryption = this.#encryptionKeys.at(-1)!;
  }

  encryptionKey(id: Uint8Array): EncryptionKey | undefined {
    return this.#encryptionKeys.find((held) => held.id.equals(id));
  }

  /** Which of these keys the file holds a successor of. */
  superseded({ signer, encryption }: Keys): { signing: boolean; encryption: boolean } {
    return { signing: signer !== this.#signers.at(-1), encryption: encryption !== this.#encryptionKeys.at(-1) };
  }

  /** The keys that a checked head names. One that is new to this process is looked for in the file. */
  async follow(size: number, checkpoint: string, tag: Uint8Array): Promise<Keys> {
    const keys = this.#named(checkpoint, tag) ?? (await this.reload().then(() => this.#named(checkpoint, tag)));
    if (!keys) {
      throw new Problem(
        "unavailable",
        "The log's keys were rotated, and this instance's key file lacks the new key. Give it a copy of the rotated file.",
      );
    }
    if (size >= this.#newestSize)
      [this.#newestSize, this.signer, this.encryption] = [size, keys.signer, keys.encryption];
    return keys;
  }

  /** Takes in what other processes have added, and returns all that is held. */
  async reload(): Promise<KeyFile> {
    const stored = await readKeyFile(this.path);
    const merged = stored ? mergeKeyFiles(this.#file, stored) : this.#file;
    if (!merged) throw new Problem("invalid_setup", `The key file ${this.path} now belongs to another log.`);
    return (this.#file = this.#hold(merged));
  }

  /** Puts a new key on the disk and returns `keys` with it. Call it under the log's lock, which guards the file too. */
  async add(kind: "signing" | "encryption", keys: Keys): Promise<Keys> {
    const file = await this.reload();
    await writeKeyFile(this.path, { ...file, [kind]: [...file[kind], freshSecret()] }, { replace: true });
    await this.reload();
    return kind === "signing"
      ? this.#pinned(this.#signers.at(-1)!, keys.encryption)
      : this.#pinned(keys.signer, this.#encryptionKeys.at(-1)!);
  }

  #hold(file: KeyFile): KeyFile {
    this.#signers = file.signing.map((seed, at) => this.#signers[at] ?? signerFrom(file.origin, seed));
    this.#encryptionKeys = file.encryption.map((key, at) => this.#encryptionKeys[at] ?? encryptionKeyFrom(key, at));
    return file;
  }

  #named(checkpoint: string, tag: Uint8Array): Keys | undefined {
    const signer = this.#signers.findLast(({ key }) => isNamedIn(checkpoint, key));
    const encryption = this.#encryptionKeys.find((held) => held.tag.equals(tag));
    return signer && encryption && this.#pinned(signer, encryption);
  }

  #pinned(signer: Signer, encryption: EncryptionKey): Keys {
    const { grantKey, sessionSecret, seal, ring } = this;
    return { signer, encryption, grantKey, sessionSecret, seal, ring };
  }
}

function ed25519Key(seed: string): KeyObject {
  const key = Buffer.concat([PKCS8_ED25519_PREFIX, Buffer.from(seed, "base64")]);
  return createPrivateKey({ key, format: "der", type: "pkcs8" });
}

function signerFrom(origin: string, seed: string): Signer {
  const privateKey = ed25519Key(seed);
  const publicKey = Buffer.from(createPublicKey(privateKey).export({ format: "jwk" }).x!, "base64url");
  return { key: verifierKey(origin, publicKey), sign: (message) => sign(null, message, privateKey) };
}

function encryptionKeyFrom(secret: string, position: number): EncryptionKey {
  const key = Buffer.from(secret, "base64");
  const id = Buffer.from(sha256(key).subarray(0, KEY_ID_SIZE));
  return { key, id, tag: position === 0 ? Buffer.of() : id };
}

export async function readKeys(path: string): Promise<Keys | undefined> {
  const file = await readKeyFile(path);
  return file && new KeyRing(path, file);
}

export async function createKeys(path: string): Promise<Keys> {
  const file = freshKeyFile();
  await writeKeyFile(path, file);
  return new KeyRing(path, file);
}
