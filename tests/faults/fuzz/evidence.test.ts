import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { ZipFile } from "yazl";
import { verifyBundle } from "@/lib/evidence/bundle/verify";
import { archiveOfBlob, zipSource } from "@/lib/evidence/bundle/zip";
import { checkpointAsKept, openCheckpoint } from "@/lib/evidence/checkpoint";
import { entrySchema } from "@/lib/evidence/entries";
import { formatVerifierKey, parsePublicKey, parseVerifierKey } from "@/lib/evidence/note";
import { signRecord, verifyRecord } from "@/lib/evidence/record-verify";
import { softPasskey } from "@/lib/evidence/testing/authenticator";
import { filesOf, sampleLog, sourceOf } from "@/lib/evidence/testing/memory-log";
import { faultInAssertion } from "@/lib/evidence/webauthn";
import { canonicalJson } from "@/lib/json/canonical";
import { freshKeyFile } from "@/lib/server/key-file";
import { backupLines, verifyBackup } from "@/lib/server/services/backup/format";
import { fuzz, mutatedBytes, mutatedJson, mutatedText, unlessRefused } from "../support/fuzz";

const log = sampleLog();
const { key } = log.signer;
const { checkpoint } = log.contents();
const bundles = [await filesOf(log.contents()), await filesOf(log.contents([3, 4, 6]))];

test("a changed checkpoint is refused or still says what was signed", () =>
  fuzz(200, mutatedText([checkpoint], ["— ", "\n\n", "="]), async (note) => {
    const opened = await unlessRefused("EvidenceError", () => openCheckpoint(checkpointAsKept(note), key));
    if (opened) expect(opened).toEqual(openCheckpoint(checkpoint, key));
  }));

test("a changed verifier key is refused or is the same key", () =>
  fuzz(1000, mutatedText([formatVerifierKey(key)], [..."=/A"]), async (text) => {
    expect([undefined, key]).toContainEqual(await unlessRefused("EvidenceError", () => parseVerifierKey(text)));
    expect([undefined, key.publicKey]).toContainEqual(await unlessRefused("EvidenceError", () => parsePublicKey(text)));
  }));

test("a bundle with any file changed is reported as faulty", () => {
  const changes = bundles.flatMap((files) =>
    [...files].map(([path, bytes]) => mutatedBytes([bytes]).map((changed) => [bundles.indexOf(files), path, changed])),
  );
  return fuzz(60, fc.oneof(...changes), async ([which, path, bytes]) => {
    const report = await verifyBundle(sourceOf(new Map(bundles[which]).set(path, bytes)), { key });
    expect(report.ok).toBe(bytes.equals(bundles[which].get(path)));
  });
});

test("an entry that breaks its schema is reported as a fault, even if the key's holder signed it", () => {
  const change = fc
    .nat(log.entries.length - 1)
    .chain((at) => fc.tuple(fc.constant(at), mutatedJson([log.entries[at]])));
  return fuzz(20, change, async ([at, entry]) => {
    fc.pre(!entrySchema.safeParse(entry).success);
    const texts = log.entries.with(at, entry).map(canonicalJson);
    const { pages, ...rest } = log.contents(undefined, texts);
    // The writer reads the entries too, and may refuse first.
    const files = await filesOf({ ...rest, pages, intentions: undefined }).catch(() => undefined);
    fc.pre(files !== undefined);
    const report = await verifyBundle(sourceOf(files), { key });
    expect(report).toMatchObject({ ok: false, code: "entry_invalid", file: "entries.jsonl", line: at + 1 });
    expect(report.message).toMatch(/does not fit its schema|type or version is unknown|not a JSON object/);
  });
});

test("a changed zip is reported as faulty, or as holding the same evidence", async () => {
  const writer = new ZipFile();
  for (const [path, bytes] of bundles[0]) writer.addBuffer(bytes, path, { mtime: new Date(1e12) });
  writer.end();
  const zip = await buffer(writer.outputStream);
  const verify = (bytes) => verifyBundle(zipSource(archiveOfBlob(new Blob([bytes]))), { key });
  const intact = await verify(zip);
  expect(intact.ok).toBe(true);
  const directory = zip.indexOf("PK\x01\x02");
  const inDirectory = mutatedBytes([zip.subarray(directory)]).map((end) =>
    Buffer.concat([zip.subarray(0, directory), end]),
  );
  await fuzz(40, fc.oneof(mutatedBytes([zip]), inDirectory), async (bytes) => {
    const report = await verify(bytes);
    if (report.ok) expect(report).toEqual(intact);
  });
});

test("a changed record does not verify", () => {
  const { record } = log.entries.find(({ type }) => type === "decision");
  const { text, digest } = signRecord(record, log.signer);
  return fuzz(500, mutatedJson([record]), (changed) => {
    expect(verifyRecord(changed, { digest }).ok).toBe(canonicalJson(changed) === text);
  });
});

test("a changed backup is refused, whether the damage is to its compressed bytes or to its lines", async () => {
  const folder = mkdtempSync(join(tmpdir(), "countersign-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const header = { takenAt: "2027-01-01T00:00:00Z", migrations: ["1_first"], checkpoint, keys: freshKeyFile() };
  const lines = await buffer(backupLines(header, [{ table: "agents", rows: '[{"name":"a"}]' }]));
  const files = fc.oneof(
    mutatedBytes([gzipSync(lines)]),
    mutatedBytes([lines]).map((bytes) => gzipSync(bytes)),
  );
  await fuzz(100, files, async (bytes) => {
    writeFileSync(join(folder, "backup"), bytes);
    expect([undefined, header]).toContainEqual(
      await unlessRefused("Problem", () => verifyBackup({ path: join(folder, "backup") })),
    );
  });
});

test.each(["ES256", "EdDSA", "RS256"])("a changed %s assertion is refused", (algorithm) => {
  const passkey = softPasskey("https://console.example", algorithm);
  const challenge = Buffer.alloc(32, 7);
  const assertion = passkey.sign(challenge);
  const changes = ["authenticator_data", "client_data", "signature"].map((field) => {
    const encoded = mutatedBytes([Buffer.from(assertion[field], "base64url")]).map((bytes) =>
      bytes.toString("base64url"),
    );
    return fc.tuple(fc.constant(field), fc.oneof(encoded, mutatedText([assertion[field]])));
  });
  return fuzz(80, fc.oneof(...changes), ([field, value]) => {
    const fault = faultInAssertion({ ...assertion, [field]: value }, passkey.facts, challenge);
    expect(fault === undefined).toBe(value === assertion[field]);
  });
});
