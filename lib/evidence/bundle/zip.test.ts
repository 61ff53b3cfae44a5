import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { ZipFile } from "yazl";
import { filesOf, sampleLog } from "../testing/memory-log";
import { verifyBundle } from "./verify";
import { archiveOfBlob, zipSource } from "./zip";

const log = sampleLog();
const files = [...(await filesOf(log.contents()))];
const verify = (bytes) => verifyBundle(zipSource(archiveOfBlob(new Blob([bytes]))), { key: log.signer.key });

function zipOf(members, options = {}) {
  const zip = new ZipFile();
  zip.addEmptyDirectory("policies");
  for (const [path, bytes] of members) zip.addBuffer(bytes, path, options);
  zip.end();
  return buffer(zip.outputStream);
}

const zip = await zipOf(files);

test("a zip verifies, deflated or stored, in either format", async () => {
  for (const options of [{}, { compress: false }, { forceZip64Format: true }]) {
    expect(await verify(await zipOf(files, options))).toMatchObject({ ok: true, entries: 7 });
  }
});

test("a zip that is cut, padded or no zip at all fails", async () => {
  const padding = Buffer.from("padding");
  const cuts = [0, 1, 22, zip.length >> 1, zip.length - 1].map((length) => zip.subarray(0, length));
  for (const bytes of [...cuts, padding, Buffer.concat([zip, padding]), Buffer.concat([padding, zip])]) {
    expect(await verify(bytes)).toMatchObject({ code: "archive_unreadable" });
  }
});

test("damage to a file's header, name or data fails and names the file", async () => {
  const name = zip.indexOf("entries.jsonl");
  for (const at of [name - 30, name - 16, name, name + 40, name + 400]) {
    expect(await verify(zip.with(at, zip[at] ^ 1))).toMatchObject({ ok: false, file: "entries.jsonl" });
  }
});

test("a second file of the same name fails, whichever comes first", async () => {
  const double = ["entries.jsonl", Buffer.from("{}\n")];
  for (const members of [
    [double, ...files],
    [...files, double],
  ]) {
    expect(await verify(await zipOf(members))).toMatchObject({ code: "archive_unreadable" });
  }
});

test("an empty zip fails, and a zipped parent folder is explained", async () => {
  expect(await verify(await zipOf([]))).toMatchObject({ message: "The bundle is empty." });
  const nested = await zipOf(files.map(([path, bytes]) => [`audit/${path}`, bytes]));
  expect((await verify(nested)).message).toMatch(/audit\/manifest/);
});

test("a file that unpacks far past its signed size is not read to its end", async () => {
  const swollen = new Map(files).set("policies/1.json", Buffer.alloc(20_000_000));
  expect(await verify(await zipOf(swollen))).toMatchObject({ code: "file_changed", file: "policies/1.json" });
});
