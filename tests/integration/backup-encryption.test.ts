// The encryption of backups, checked against the `age` program where that is installed.
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { generateIdentity, identityToRecipient } from "age-encryption";
import { afterAll, expect, test, vi } from "vitest";
import { createEncoder, readPlaintext, unlockBackup } from "@/lib/server/services/backup/encryption";
import { BIN, cli } from "../support/process";
import { isInstalled, startProgram } from "../support/program";

const directory = mkdtempSync(join(tmpdir(), "countersign-age-"));
afterAll(() => rmSync(directory, { recursive: true }));
const env = { COUNTERSIGN_DATA_DIR: join(directory, "none"), COUNTERSIGN_URL: "", DATABASE_URL: "" };
const TEXT = randomBytes(200_000).toString("hex");
const PASSPHRASE = "correct horse é";
const identity = await generateIdentity();
const recipient = await identityToRecipient(identity);

function writeFile(name, content) {
  writeFileSync(join(directory, name), content);
  return join(directory, name);
}

async function encrypt(name, recipients) {
  const encode = await createEncoder(recipients, async () => PASSPHRASE);
  return writeFile(name, await buffer(await encode(Readable.from([TEXT]))));
}

const decrypt = async (path, secrets) => buffer(readPlaintext(await unlockBackup(path, secrets)));

/** Runs a command on a pseudo-terminal, and types each answer once its prompt has appeared. */
async function runInTerminal(command, answers) {
  const options = { cwd: directory, env: { ...process.env, ...env, COUNTERSIGN_BACKUP_PASSPHRASE: "" } };
  const { child, output, ended } = startProgram("script", ["-qec", command, "/dev/null"], options);
  for (const [prompt, answer] of answers) {
    await vi.waitUntil(() => output.stdout.includes(prompt), { timeout: 30_000 });
    child.stdin.write(`${answer}\r`);
  }
  return ended;
}

test.runIf(isInstalled("age"))("`age` reads what is encrypted to a public key, and the reverse", async () => {
  const identityPath = join(directory, "identity.txt");
  execFileSync("age-keygen", ["-o", identityPath], { stdio: "pipe" });
  const generated = execFileSync("age-keygen", ["-y", identityPath], { encoding: "utf8" });
  const ours = await encrypt("ours", [recipient, generated]);
  expect(gunzipSync(execFileSync("age", ["-d", "-i", identityPath, ours])).toString()).toBe(TEXT);

  const theirs = writeFile("theirs", execFileSync("age", ["-r", generated.trim()], { input: TEXT }));
  const identityFiles = new Map([[identityPath, readFileSync(identityPath, "utf8").replaceAll("\n", "\r\n")]]);
  expect(String(await decrypt(theirs, { identityFiles }))).toBe(TEXT);
  const armored = writeFile("armored", execFileSync("age", ["-a", "-r", recipient], { input: "" }));
  await expect(decrypt(armored, { identityFiles })).rejects.toThrow(/ASCII armor/);
});

test.runIf(isInstalled("age") && isInstalled("script"))("and what is encrypted with a passphrase", async () => {
  await encrypt("passphrase", []);
  expect((await runInTerminal("age -d -o plain passphrase", [["Enter", PASSPHRASE]])).code).toBe(0);
  expect(gunzipSync(readFileSync(join(directory, "plain"))).toString()).toBe(TEXT);

  const answers = ["Enter", "Confirm"].map((prompt) => [prompt, PASSPHRASE]);
  expect((await runInTerminal("age -p -o again plain", answers)).code).toBe(0);
  const again = join(directory, "again");
  expect(gunzipSync(await decrypt(again, { getPassphrase: async () => PASSPHRASE })).toString()).toBe(TEXT);
  await expect(decrypt(again, { getPassphrase: async () => "another" })).rejects.toThrow(/passphrase is wrong/);
});

test("a missing or wrong key is named, and never quoted", async () => {
  const path = await encrypt("keyed", [recipient]);
  const withIdentity = (text) => decrypt(path, { identityFiles: new Map([["key.txt", text]]) });
  await expect(decrypt(path, {})).rejects.toThrow(/Pass --identity/);
  await expect(withIdentity(await generateIdentity())).rejects.toThrow(/Pass --identity/);
  await expect(withIdentity(`# a comment\n${recipient}`)).rejects.toThrow(/^key\.txt:2: This is not/);
  const { message } = await encrypt("unused", [recipient, identity]).catch((error) => error);
  expect(message).toMatch(/^--recipient number 2 is not an age public key/);
  expect(message).not.toContain(identity);
});

test("the encoder reads no further ahead than its reader", async () => {
  let readBytes = 0;
  function* generateChunks() {
    for (; readBytes < 2 ** 26; readBytes += 2 ** 16) yield randomBytes(2 ** 16);
  }
  const encode = await createEncoder([recipient]);
  let writtenBytes = 0;
  for await (const chunk of await encode(Readable.from(generateChunks(), { objectMode: false }))) {
    if ((writtenBytes += chunk.length) > 2 ** 22) break;
  }
  expect(readBytes - writtenBytes).toBeLessThan(2 ** 21);
});

test("with no recipient, passphrase or terminal, `backup` exits with 2 and writes nothing", async () => {
  const out = join(directory, "backup");
  const result = await cli(["backup", "--out", out], { env: { ...env, COUNTERSIGN_BACKUP_PASSPHRASE: "" } });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(/Set COUNTERSIGN_BACKUP_PASSPHRASE/) });
  expect(existsSync(out)).toBe(false);
});

test.runIf(isInstalled("script"))("the prompt hides the passphrase and asks twice", async () => {
  const { code, stdout } = await runInTerminal(`"${process.execPath}" "${BIN}" backup --out backup`, [
    ["Backup passphrase:", "first secret"],
    ["Repeat it:", "second secret"],
  ]);
  expect({ code, stdout }).toEqual({ code: 2, stdout: expect.stringContaining("The two passphrases differ.") });
  expect(stdout).not.toContain("secret");
});
