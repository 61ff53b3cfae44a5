import { describe, expect, test } from "vitest";
import { canonicalJson, digestOfBytes } from "@/lib/json/canonical";
import { openCheckpoint } from "../checkpoint";
import { signNote } from "../note";
import { filesOf, sampleLog, sourceOf } from "../testing/memory-log";
import { testSigner } from "../testing/signer";
import { describeReport } from "./describe";
import { openManifest, signManifest } from "./manifest";
import { verifyBundle } from "./verify";

const { signer } = sampleLog();
const verify = (files, options = {}) => verifyBundle(sourceOf(files), { key: signer.key, ...options });
const textOf = (files, path) => Buffer.from(files.get(path)).toString();
const edited = (files, path, edit) => new Map(files).set(path, Buffer.from(edit(textOf(files, path))));
const byLine = (edit) => (text) => edit(text.split(/(?<=\n)/)).join("");

/** What the key's holder could do: sign a manifest for files of their choosing. */
function relisted(files, changes = {}) {
  const { manifest } = openManifest(textOf(files, "manifest"), signer.key);
  const listed = [...files].map(([path, bytes]) => ({ path, size: bytes.length, digest: digestOfBytes(bytes) }));
  const next = { ...manifest, files: listed.filter(({ path }) => path !== "manifest"), ...changes };
  return edited(files, "manifest", () => signManifest(next, signer));
}

const full = await filesOf(sampleLog().contents());
const filtered = await filesOf(sampleLog().contents([3, 4, 6]));

describe.each([
  ["full", full, "fingerprints.txt"],
  ["filtered", filtered, "proofs.jsonl"],
])("a %s bundle", (kind, files, companion) => {
  test("verifies however it is chunked, and says what that proves", async () => {
    const report = await verify(files);
    expect(report).toMatchObject({ ok: true, log_size: 7, complete: kind === "full", intentions: { checked: 2 } });
    expect(await verifyBundle(sourceOf(files, 7), { key: signer.key })).toEqual(report);
    expect(describeReport(report).join().includes("proves inclusion and not completeness")).toBe(kind === "filtered");
  });

  test("tells whoever is handed it how to check it, and gives no key to check it with", () => {
    const instructions = textOf(files, "README.txt");
    expect(instructions).toContain("countersign verify PATH --key");
    expect(instructions.includes("--since")).toBe(kind === "full");
    expect(instructions).not.toContain(signer.key.name);
  });

  test("names the file and line of a flipped byte", async () => {
    for (const [path, bytes] of files) {
      const step = path.startsWith("schemas/") ? bytes.length : Math.ceil(bytes.length / 40);
      for (let at = bytes.length - 1; at >= 0; at -= step) {
        const report = await verify(new Map(files).set(path, bytes.with(at, bytes[at] ^ (1 << (at % 8)))));
        const line = bytes.subarray(0, at).filter((byte) => byte === 10).length + 1;
        const hasLines = ["entries.jsonl", "intentions.jsonl", companion].includes(path);
        expect(report, `${path} byte ${at}`).toMatchObject({ ok: false, file: path, line: hasLines ? line : null });
      }
    }
  });

  test.each([
    ["dropped", byLine((lines) => lines.toSpliced(1, 1)), 2],
    ["repeated", byLine((lines) => lines.toSpliced(1, 0, lines[0])), 2],
    ["swapped", byLine(([first, second, ...rest]) => [second, first, ...rest]), 1],
    ["cut after the first", byLine((lines) => lines.slice(0, 1)), 2],
    ["cut short", (text) => text.slice(0, text.indexOf("\n") + 5), 2],
    ["all removed", () => "", 1],
  ])("names the first bad line when lines are %s", async (_, edit, line) => {
    for (const file of ["entries.jsonl", companion, "intentions.jsonl"]) {
      expect(await verify(edited(files, file, edit))).toMatchObject({ ok: false, file, line });
    }
  });

  test("names a line added at the end, and converted line endings", async () => {
    const line = kind === "full" ? 8 : 4;
    expect(await verify(edited(files, "entries.jsonl", (text) => `${text}\n`))).toMatchObject({ ok: false, line });
    const converted = await verify(edited(files, "entries.jsonl", (text) => text.replaceAll("\n", "\r\n")));
    expect(converted.message).toMatch(/CRLF/);
  });

  test("names a file that was dropped or added", async () => {
    for (const file of files.keys()) {
      const rest = new Map([...files].filter(([path]) => path !== file));
      expect(await verify(rest)).toMatchObject({ code: "file_missing", file });
    }
    const report = await verify(new Map(files).set("a\x1b[2K", Buffer.of()));
    expect(describeReport(report)[0]).toBe("FAILED (file_unlisted) at a\\u{1b}[2K");
  });

  test("fails when a cited policy is swapped or left out, even by the key's holder", async () => {
    const swapped = edited(files, "policies/1.json", () => "{}");
    expect(await verify(relisted(swapped))).toMatchObject({ code: "policy_mismatch" });
    swapped.delete("policies/1.json");
    expect(await verify(relisted(swapped))).toMatchObject({ code: "policy_mismatch" });
  });

  test("fails when it lists no entries", async () => {
    const note = (text) =>
      signNote(text.split("\n\n")[0].replace(/"entry_count":\d+/, '"entry_count":0') + "\n", [signer]);
    expect(await verify(edited(files, "manifest", note))).toMatchObject({ code: "manifest_invalid" });
  });
});

test("an empty bundle fails", async () => {
  expect(await verify(new Map())).toMatchObject({ ok: false, message: "The bundle is empty." });
});

test("a manifest and a checkpoint cannot stand in for each other", async () => {
  expect(() => openCheckpoint(textOf(full, "manifest"), signer.key)).toThrow();
  expect(await verify(new Map(full).set("manifest", full.get("checkpoint")))).toMatchObject({ file: "manifest" });
});

test("a manifest takes no byte-order mark and no second signature", async () => {
  const second = signNote("x\n", [testSigner("other")]).split("\n\n")[1];
  for (const edit of [(text) => `\ufeff${text}`, (text) => text + second]) {
    expect(await verify(edited(full, "manifest", edit))).toMatchObject({ code: "manifest_invalid" });
  }
});

test("a bundle signed again with another key fails", async () => {
  const log = sampleLog();
  log.signer = testSigner("forger");
  expect(await verify(await filesOf(log.contents()))).toMatchObject({ code: "manifest_invalid" });
  log.rotate(testSigner("forger's next"));
  expect(await verify(await filesOf(log.contents([3])))).toMatchObject({ code: "manifest_invalid" });
  const checkpoint = edited(full, "checkpoint", () => log.contents().checkpoint);
  expect(await verify(relisted(checkpoint))).toMatchObject({ code: "checkpoint_invalid" });
});

describe("a valid manifest does not excuse", () => {
  const other = sampleLog();
  other.entries[3].capability = "files.write";
  const underOldCheckpoint = async (indexes) =>
    relisted((await filesOf(other.contents(indexes))).set("checkpoint", full.get("checkpoint")));

  test("entries that are not the checkpoint's", async () => {
    expect(await verify(await underOldCheckpoint())).toMatchObject({ code: "root_mismatch" });
    expect(await verify(await underOldCheckpoint([3]))).toMatchObject({ code: "proof_invalid", line: 1 });
  });

  test("a part passed off as the whole, or an entry listed twice", async () => {
    expect(await verify(relisted(filtered, { filter: null }))).toMatchObject({ code: "manifest_invalid" });
    const repeat = byLine((lines) => lines.with(1, lines[0]));
    const twice = edited(edited(filtered, "entries.jsonl", repeat), "proofs.jsonl", repeat);
    expect(await verify(relisted(twice))).toMatchObject({ code: "proof_invalid", line: 2 });
  });

  test("a malformed entry or an impossible story", async () => {
    const log = sampleLog();
    const texts = log.entries.map(canonicalJson);
    const malformed = await filesOf(log.contents(undefined, texts.with(2, ` ${texts[2]}`)));
    expect(await verify(malformed)).toMatchObject({ code: "entry_invalid", line: 3 });
    const unapproved = await filesOf(log.contents(undefined, texts.toSpliced(5, 1)));
    expect(await verify(unapproved)).toMatchObject({ code: "story_invalid", file: "entries.jsonl", line: 6 });
  });
});

describe("an earlier checkpoint", () => {
  const checkpointAt = (size, log = sampleLog()) =>
    log.contents(undefined, log.entries.slice(0, size).map(canonicalJson)).checkpoint;

  test("of any size is extended by the full log, however it was pasted", async () => {
    for (let size = 0; size <= 7; size++) {
      expect(await verify(full, { since: checkpointAt(size) })).toMatchObject({ ok: true, since_size: size });
    }
    const pasted = `\r\n${checkpointAt(3).replaceAll("\n", " \r\n").trimEnd()}`;
    expect(await verify(full, { since: pasted })).toMatchObject({ ok: true, since_size: 3 });
  });

  test("exposes a rollback and a rewrite", async () => {
    const log = sampleLog();
    log.decide();
    expect(await verify(full, { since: checkpointAt(8, log) })).toMatchObject({ code: "log_rolled_back" });
    log.entries[3].capability = "files.write";
    expect(await verify(full, { since: checkpointAt(4, log) })).toMatchObject({ code: "log_rewritten" });
    expect(await verify(filtered, { since: checkpointAt(7, log) })).toMatchObject({ code: "log_rewritten" });
  });

  test("must be signed by the log, and is never silently skipped", async () => {
    const log = Object.assign(sampleLog(), { signer: testSigner("forger") });
    for (const since of ["", checkpointAt(3, log)]) {
      expect(await verify(full, { since })).toMatchObject({ code: "since_invalid" });
    }
    expect(await verify(filtered, { since: checkpointAt(3) })).toMatchObject({ code: "since_needs_full_bundle" });
  });
});

describe("after two key rotations", () => {
  const signers = [signer, testSigner("second"), testSigner("third")];
  const log = sampleLog();
  const since = log.contents().checkpoint;
  log.rotate(signers[1]);
  log.rotate(signers[2]);

  test("each key verifies full and filtered bundles, and the first key's checkpoint still counts", async () => {
    for (const { key } of signers) {
      expect(await verify(await filesOf(log.contents()), { key, since })).toMatchObject({ ok: true, since_size: 7 });
      expect(await verify(await filesOf(log.contents([3])), { key })).toMatchObject({ ok: true });
    }
  });

  test("a retired key cannot sign for the log", async () => {
    const retired = { ...log, signer, contents: log.contents };
    expect(await verify(await filesOf(retired.contents([3])))).toMatchObject({ code: "manifest_invalid" });
    retired.rotations = [];
    expect(await verify(await filesOf(retired.contents()))).toMatchObject({ code: "manifest_invalid" });
    expect(await verify(await filesOf(retired.contents([3])), { key: signers[2].key })).toMatchObject({ ok: false });
  });
});

describe("the writer signs no manifest", () => {
  const tampered = (contents, isTampered) => {
    let pass = 0;
    async function* pages() {
      const edit = isTampered(pass++) ? (text) => text.replace("files.read", "files.write") : (text) => text;
      for await (const page of contents.pages()) yield page.map((line) => ({ ...line, text: edit(line.text) }));
    }
    return { ...contents, pages };
  };

  test.each([[undefined], [[3, 4]]])(
    "over entries that differ from the head, on either reading (%j)",
    async (indexes) => {
      const contents = sampleLog().contents(indexes);
      await expect(filesOf(tampered(contents, () => true))).rejects.toThrow(/signed/);
      await expect(filesOf(tampered(contents, (pass) => pass > 0))).rejects.toThrow(/changed while/);
    },
  );

  test("over a policy or an intention that was edited, but reports an erased one", async () => {
    const log = sampleLog();
    await expect(filesOf({ ...log.contents(), policy: async () => "{}" })).rejects.toThrow(/Policy version 1/);
    log.texts.set(3, "{}");
    await expect(filesOf(log.contents())).rejects.toThrow(/entry 3/);
    log.texts.delete(3);
    expect(await verify(await filesOf(log.contents()))).toMatchObject({ intentions: { checked: 1, absent: 1 } });
  });
});
