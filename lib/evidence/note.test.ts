import { describe, expect, test } from "vitest";
import { openCheckpoint, parseCheckpoint, signCheckpoint } from "./checkpoint";
import { EvidenceError } from "./error";
import { formatVerifierKey, openNote, parseVerifierKey, signNote } from "./note";
import { LOG_NAME, testSigner } from "./testing/signer";

const signer = testSigner("one");
const other = testSigner("two");

describe("notes", () => {
  const text = "first\n\nafter a blank line é\n";
  const note = signNote(text, [signer]);

  test("open for each key that signed, and for no other", () => {
    const both = signNote(text, [other, signer]);
    expect([openNote(both, signer.key), openNote(both, other.key)]).toEqual([text, text]);
    expect(() => openNote(note, other.key)).toThrow(/not signed by the key/);
  });

  test("break when any character changes or the end is cut", () => {
    for (let at = 0; at < note.length; at++) {
      const changed = note.slice(0, at) + String.fromCharCode(note.charCodeAt(at) ^ 1) + note.slice(at + 1);
      expect(() => openNote(changed, signer.key)).toThrow(EvidenceError);
      expect(() => openNote(note.slice(0, at), signer.key)).toThrow(EvidenceError);
    }
  });

  test("fail on a bad signature by the known key, even beside a good one", () => {
    const forger = { key: signer.key, sign: other.sign };
    expect(() => openNote(signNote(text, [signer, forger]), signer.key)).toThrow(/does not verify/);
  });

  test("name carriage returns and refuse a flood of signatures", () => {
    expect(() => openNote(note.replaceAll("\n", "\r\n"), signer.key)).toThrow(/carriage return/);
    expect(() => openNote(signNote(text, Array(101).fill(signer)), signer.key)).toThrow(/more than 100/);
  });
});

describe("verifier keys", () => {
  test("survive formatting, a plus sign in the base64 included", () => {
    const keys = Array.from({ length: 20 }, (_, at) => testSigner(`key ${at}`).key);
    expect(keys.some((key) => formatVerifierKey(key).split("+").length > 3)).toBe(true);
    for (const key of keys)
      expect(formatVerifierKey(parseVerifierKey(` ${formatVerifierKey(key)}\r\n`))).toBe(formatVerifierKey(key));
  });

  test("are refused when damaged", () => {
    const text = formatVerifierKey(signer.key);
    for (const bad of ["", "name", `x${text}`, text.slice(0, -1), `${text.slice(0, -4)}AAAA`]) {
      expect(() => parseVerifierKey(bad)).toThrow(EvidenceError);
    }
  });
});

describe("checkpoints", () => {
  const root = new Uint8Array(32).fill(7);
  const encodedRoot = Buffer.from(root).toString("base64");

  test("carry the log's name, size and root", () => {
    const note = signCheckpoint({ size: 2 ** 40, root }, signer);
    expect(note.startsWith(`${LOG_NAME}\n1099511627776\n${encodedRoot}\n\n— ${LOG_NAME} `)).toBe(true);
    expect(openCheckpoint(note, signer.key)).toEqual({ origin: LOG_NAME, size: 2 ** 40, root });
  });

  test("of another log are refused, whoever signed them", () => {
    const note = signNote(`other.example.com\n1\n${encodedRoot}\n`, [signer]);
    expect(() => openCheckpoint(note, signer.key)).toThrow(/another log/);
  });

  test.each(["01", "-1", "1.0", "1e3", "", "9007199254740993"])("with the size %j are refused", (size) => {
    expect(() => parseCheckpoint(`${LOG_NAME}\n${size}\n${encodedRoot}\n`)).toThrow(EvidenceError);
  });

  test.each(["", "AAAA", "not base64"])("with the root %j are refused", (bad) => {
    expect(() => parseCheckpoint(`${LOG_NAME}\n1\n${bad}\n`)).toThrow(EvidenceError);
  });
});
