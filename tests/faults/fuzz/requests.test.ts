import { isAbsolute, normalize } from "node:path";
import * as fc from "fast-check";
import { parseTree } from "jsonc-parser";
import { expect, test } from "vitest";
import { HOST_NAMES } from "@/lib/contracts/hosts";
import { readCall } from "@/lib/hooks/call";
import { canonicalJson } from "@/lib/json/canonical";
import { parseStrictJson } from "@/lib/json/strict";
import { returnPath } from "@/lib/server/auth/return-path";
import { correlationOf } from "@/lib/server/services/decisions/proposal";
import { fuzz, madeOf, mutatedJson, mutatedText, unlessRefused } from "../support/fuzz";

/** By way of a syntax tree, which the product's scan does without. */
function isAmbiguous(text, { type, value, offset, length, children = [] } = parseTree(text)) {
  if (type === "string") return !value.isWellFormed();
  if (type === "number") {
    const written = text.slice(offset, offset + length);
    const isLargeInteger = /^-?\d+$/.test(written) && !Number.isSafeInteger(value);
    return !Number.isFinite(value) || (isLargeInteger && String(value) !== written);
  }
  const keys = type === "object" ? children.map((member) => member.children[0].value) : [];
  return new Set(keys).size < keys.length || children.some((child) => isAmbiguous(text, child));
}

test("strict JSON takes exactly what JSON.parse takes and a syntax tree shows to be unambiguous", async () => {
  const strings = [
    '"a"',
    '"\\u0061"',
    '"b"',
    '"\\\\"',
    '"\\":"',
    '"{"',
    '"\\ud83d\\ude00"',
    '"\\\\ud800"',
    '"__proto__"',
  ];
  const scalars = [...strings, '"\\ud800"', "-0", "1e308", "1e309", "9007199254740992", "9007199254740993", "true"];
  const { value: texts } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 4 }, fc.constantFrom(...scalars), tie("list"), tie("object")),
    list: fc.array(tie("value"), { maxLength: 3 }).map((items) => `[${items}]`),
    object: fc
      .array(fc.tuple(fc.constantFrom(...strings), tie("value")), { maxLength: 3 })
      .map((members) => `{${members.map((member) => member.join(" :"))}}`),
  }));
  const samples = await fc.sample(texts, { seed: 1, numRuns: 200 });
  return fuzz(2000, fc.oneof(texts, mutatedText(samples, scalars)), async (text) => {
    const loose = await unlessRefused("SyntaxError", () => JSON.parse(text));
    const strict = await unlessRefused("JsonError", () => parseStrictJson(text));
    const isSound = loose !== undefined && text.isWellFormed() && !isAmbiguous(text);
    expect(JSON.stringify(strict)).toBe(isSound ? JSON.stringify(loose) : undefined);
    if (isSound) expect(canonicalJson(parseStrictJson(canonicalJson(strict)))).toBe(canonicalJson(strict));
  });
});

test("a traceparent is read as W3C Trace Context says", () => {
  const ids = [`${"0".repeat(31)}a-${"0".repeat(15)}b`, `${"0".repeat(32)}-${"1".repeat(16)}`];
  const samples = ids.flatMap((id) => [`00-${id}-01`, `0f-${id}-00-later`, `ff-${id}-01`, `00-${id}-01-`]);
  const isHex = (text = "", length) => text.length === length && !/[^0-9a-f]/.test(text);
  return fuzz(2000, fc.oneof(fc.constantFrom(...samples), mutatedText(samples, [..."fA"])), (header) => {
    const [version, trace, span, flags, ...later] = header.split("-");
    const isValid =
      [isHex(version, 2), isHex(trace, 32), isHex(span, 16), isHex(flags, 2)].every(Boolean) &&
      [version !== "ff", /[^0]/.test(trace), /[^0]/.test(span), !header.includes(",")].every(Boolean) &&
      (version !== "00" || later.length === 0);
    const { trace_id, span_id } = correlationOf("id", {}, header);
    expect([trace_id, span_id]).toEqual(isValid ? [trace, span] : [undefined, undefined]);
  });
});

test("a return path never leaves the site", () =>
  fuzz(1000, madeOf([..."/\\.?#@:\t\n a", "..", "%2f", "%2e", "example.com"], 8), (wanted) => {
    expect(new URL(returnPath(`/${wanted}`), "https://console.example").origin).toBe("https://console.example");
  }));

test("a hook's input is refused in words, or gives a call whose path is absolute", () => {
  const events = [
    { cwd: "/srv/app", session_id: "s-1", tool_name: "Read", tool_input: { file_path: "../a/./b" } },
    { workspace_roots: ["/srv"], tool_name: "Write", tool_input: '{"file_path":"~/a"}' },
    { cwd: "/srv", tool_name: "apply_patch", tool_input: { command: "*** Add File: a\n*** Move to: ../b" } },
    { cwd: "/srv", hook_event_name: "beforeShellExecution", command: "ls" },
  ];
  const texts = fc.oneof(
    mutatedText(events.map((event) => JSON.stringify(event))),
    mutatedJson(events).map(JSON.stringify),
  );
  return fuzz(1500, fc.tuple(fc.constantFrom(...HOST_NAMES), texts), async ([host, text]) => {
    const call = await unlessRefused("Error", () =>
      unlessRefused("JsonError", () => readCall(host, Buffer.from(text))),
    );
    const paths = [call?.args.file_path, ...(call?.args.paths ?? [])].filter((path) => typeof path === "string");
    for (const path of paths) expect([isAbsolute(path), normalize(path)]).toEqual([true, path]);
  });
});
