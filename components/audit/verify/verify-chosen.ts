import { describeReport } from "@/lib/evidence/bundle/describe";
import { ENTRIES, MANIFEST } from "@/lib/evidence/bundle/manifest";
import type { BundleSource } from "@/lib/evidence/bundle/source";
import { verifyBundle } from "@/lib/evidence/bundle/verify";
import { archiveOfBlob, zipSource } from "@/lib/evidence/bundle/zip";
import { parseVerifierKey } from "@/lib/evidence/note";
import { type Chosen, sourceOfFiles } from "./chosen-files";
import type { Finding, Given, OnProgress } from "./finding";
import { verifyRecords } from "./verify-records";

function open({ files }: Chosen): Promise<BundleSource> | BundleSource {
  const [only, another] = files;
  return only && !another && /\.zip$/i.test(only[0]) ? zipSource(archiveOfBlob(only[1])) : sourceOfFiles(files);
}

function holdsRecords({ paths }: BundleSource): boolean {
  const isOfBundle = (path: string): boolean => [MANIFEST, ENTRIES].includes(path.split("/").at(-1)!);
  return !paths.some(isOfBundle) && paths.some((path) => path.endsWith(".json"));
}

/** Throws if the files or the fields cannot be read, which is no verdict either way. */
export async function verifyChosen(chosen: Chosen, given: Given, onProgress: OnProgress): Promise<Finding> {
  const source = await open(chosen);
  if (holdsRecords(source)) {
    if (given.since)
      throw new Error("Only a full bundle can be compared with an earlier checkpoint, and these are records.");
    return verifyRecords(source, given, onProgress);
  }
  if (given.digest || given.signature)
    throw new Error("A digest and a signature belong to a record, and this is not one.");
  if (!given.key) throw new Error("Enter the log’s verifier key. A key found in a bundle is never trusted.");
  const report = await verifyBundle(source, {
    key: parseVerifierKey(given.key),
    since: given.since || undefined,
    onProgress,
  });
  return { tone: report.ok ? "good" : "danger", lines: describeReport(report) };
}
