import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { z } from "zod";
import { Problem } from "@/lib/contracts/problem";
import { createPrivateFile, replacePrivateFile } from "./durable-file";

const secret = z.base64().length(44);

export const keyFileSchema = z.strictObject({
  format: z.literal(1),
  /** The log's name, as its checkpoints give it. */
  origin: z.string().regex(/^[^\s+]+$/),
  /** Oldest first, here and below. The log's head says which one is in use. */
  signing: z.array(secret).min(1),
  encryption: z.array(secret).min(1),
  grant: secret,
  seal: secret,
  session: secret,
});
export type KeyFile = z.infer<typeof keyFileSchema>;

export function freshSecret(): string {
  return randomBytes(32).toString("base64");
}

export function freshKeyFile(): KeyFile {
  return {
    format: 1,
    origin: `countersign/${randomBytes(8).toString("hex")}`,
    signing: [freshSecret()],
    encryption: [freshSecret()],
    grant: freshSecret(),
    seal: freshSecret(),
    session: freshSecret(),
  };
}

export async function readKeyFile(path: string): Promise<KeyFile | undefined> {
  try {
    return keyFileSchema.parse(JSON.parse(await readFile(path, "utf8")));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") return undefined;
    // A parser's own message could quote a secret.
    throw new Problem("invalid_setup", `The key file ${path} ${code ? `cannot be read (${code})` : "is damaged"}.`);
  }
}

export async function writeKeyFile(path: string, file: KeyFile, { replace = false } = {}): Promise<void> {
  const write = replace ? replacePrivateFile : createPrivateFile;
  await write(path, `${JSON.stringify(file, null, 2)}\n`).catch(({ code }: NodeJS.ErrnoException) => {
    throw new Problem("invalid_setup", `The key file ${path} cannot be written (${code}).`);
  });
}

/** Every key of two copies of one log's key file. Undefined if they belong to different logs. */
export function mergeKeyFiles(older: KeyFile, newer: KeyFile): KeyFile | undefined {
  if (older.origin !== newer.origin || older.seal !== newer.seal) return undefined;
  const both = (kind: "signing" | "encryption"): string[] => [...new Set([...older[kind], ...newer[kind]])];
  return { ...newer, signing: both("signing"), encryption: both("encryption") };
}
