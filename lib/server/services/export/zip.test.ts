import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { verifyBundle } from "@/lib/evidence/bundle/verify";
import { bundlePieces } from "@/lib/evidence/bundle/write";
import { archiveOfBlob, zipSource } from "@/lib/evidence/bundle/zip";
import { sampleLog } from "@/lib/evidence/testing/memory-log";
import { zipOf } from "./zip";

const open = (bytes) => zipSource(archiveOfBlob(new Blob([bytes])));

test("flipping any byte of an exported zip, or cutting it anywhere, is noticed", async () => {
  const zip = await buffer(
    zipOf(
      Readable.from([
        { path: "a", text: "one" },
        { path: "b/c", text: "two" },
      ]),
    ),
  );
  const check = async (bytes) => (await open(bytes)).finish();
  await check(zip);
  await expect(check(Buffer.concat([zip, Buffer.of(0)]))).rejects.toMatchObject({ code: "archive_unreadable" });
  for (let at = 0; at < zip.length; at++) {
    await expect(check(zip.subarray(0, at)), `cut at ${at}`).rejects.toMatchObject({ code: "archive_unreadable" });
    for (const bit of [1, 64]) {
      await expect(check(zip.with(at, zip[at] ^ bit)), `byte ${at}`).rejects.toMatchObject({
        code: "archive_unreadable",
      });
    }
  }
});

test("a bundle fails on a byte that unpacking ignores", async () => {
  const log = sampleLog();
  const zip = await buffer(zipOf(bundlePieces(log.contents())));
  const verify = (bytes) => verifyBundle(open(bytes), { key: log.signer.key });
  const madeBy = zip.lastIndexOf("PK\x01\x02") + 4;
  expect(await verify(zip)).toMatchObject({ ok: true });
  expect((await verify(zip.with(madeBy, zip[madeBy] ^ 1))).message).toMatch(/changed after the export/);
});
