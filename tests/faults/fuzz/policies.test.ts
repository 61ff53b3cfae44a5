import { execFileSync } from "node:child_process";
import { BlockList, isIP } from "node:net";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { contains, parseRange } from "@/lib/policy/address";
import { checkPolicy } from "@/lib/policy/check";
import { compileCatalog, schemaErrors } from "@/lib/policy/compile-catalog";
import { compareDecimals } from "@/lib/policy/decimal";
import { compileGlob, globIncludes, globSample } from "@/lib/policy/glob";
import { parsePolicy } from "@/lib/policy/parse";
import { parseCatalog } from "@/lib/policy/parse-catalog";
import { isLiteral } from "@/lib/policy/shell/invocation";
import { parseLine } from "@/lib/policy/shell/parse";
import { listInvocations } from "@/lib/policy/shell/wrappers";
import { STARTERS } from "@/lib/policy/starters";
import { CATALOG, POLICY } from "../../support/samples";
import { fuzz, madeOf, mutatedJson, mutatedText } from "../support/fuzz";

const YAML = ["&a ", "*a", "<<: ", "!!set ", "!!binary ", "? ", "- ", "---\n", "%YAML 1.1\n---\n", "~", ".inf", "\n  "];
const filesLike = (samples) =>
  fc.oneof(mutatedText(samples, YAML), mutatedJson(samples.map((text) => parse(text))).map(JSON.stringify));

/** The words of each command, with `null` for a computed one. */
const listCommands = (text) =>
  listInvocations(parseLine(text, "bash")).map(({ words }) => words.map((word) => (isLiteral(word) ? word : null)));

function expectLocated({ errors }, text) {
  expect(errors.length).toBeGreaterThan(0);
  for (const { line, column, message } of errors) {
    expect(line >= 1 && column >= 1 && line <= text.split(/\r\n?|\n/).length && message.isWellFormed()).toBe(true);
  }
}

test("a policy file is refused with positions, or can be analysed and means the same with other line ends", () => {
  const catalog = compileCatalog(
    [CATALOG, ...STARTERS.map((one) => one.catalog)].map((text) => parseCatalog(text).namespace),
  );
  return fuzz(120, filesLike([POLICY, ...STARTERS.map(({ policy }) => policy)]), (text) => {
    const parsed = parsePolicy(text);
    if (!parsed.ok) return expectLocated(parsed, text);
    expect(checkPolicy(catalog, parsed).tests).toHaveLength(parsed.tests.length);
    expect(parsePolicy(text.replace(/\r?\n/g, "\r\n")).policy).toEqual(parsed.policy);
  });
});

test("a catalog file is refused with positions, or can be stored and compiled", () =>
  fuzz(80, filesLike([CATALOG, ...STARTERS.map(({ catalog }) => catalog)]), (text) => {
    const parsed = parseCatalog(text);
    if (!parsed.ok) return expectLocated(parsed, text);
    expect(JSON.stringify(parsed.namespace).isWellFormed()).toBe(true);
    for (const error of schemaErrors(parsed.namespace)) expect(error).toMatch(/^The schema of /);
  }));

/** fnmatch by backtracking, over arrays of characters. */
function naiveMatch([first, ...glob], text) {
  if (first === undefined) return text.length === 0;
  if (first === "*") return naiveMatch(glob, text) || (text.length > 0 && naiveMatch([first, ...glob], text.slice(1)));
  if (text.length === 0) return false;
  const start = glob[0] === "!" ? 1 : 0;
  const end = first === "[" ? glob.indexOf("]", start + 1) : -1;
  if (end === -1) return (first === "?" || first === text[0]) && naiveMatch(glob, text.slice(1));
  const code = (character) => character.codePointAt(0);
  let isMember = false;
  for (const members = glob.slice(start, end); members.length > 0;) {
    const span = members.splice(0, members[1] === "-" && members.length > 2 ? 3 : 1);
    isMember ||= code(span[0]) <= code(text[0]) && code(text[0]) <= code(span.at(-1));
  }
  return isMember !== (start === 1) && naiveMatch(glob.slice(end + 1), text.slice(1));
}

test("globs match as a backtracking fnmatch does, and their samples and inclusions are true", () => {
  const glob = madeOf([..."**?[[]]!-ab\\^😀", "[a-b]", "[!a]"], 6);
  const texts = fc.array(madeOf([..."aab[]!-\\^\n😀"], 4), { minLength: 8, maxLength: 8 });
  return fuzz(1500, fc.tuple(glob, glob, texts), ([inner, outer, texts]) => {
    const sample = globSample([inner]);
    if (sample !== undefined) expect(naiveMatch([...inner], [...sample])).toBe(true);
    for (const text of [...texts, inner, sample ?? ""]) {
      const matches = naiveMatch([...inner], [...text]);
      expect(compileGlob(inner)(text), text).toBe(matches);
      if (matches && globIncludes(outer, inner)) expect(naiveMatch([...outer], [...text]), text).toBe(true);
    }
  });
});

test("addresses and ranges are read as Node reads them", () => {
  const address = fc.oneof(fc.ipV4(), fc.ipV6(), mutatedText(["10.0.0.1", "::ffff:1.2.3.4", "fe80::1:2"], [..."0f:"]));
  return fuzz(1000, fc.tuple(address, address, fc.nat(32)), ([base, other, prefix]) => {
    expect(parseRange(base) !== undefined).toBe(isIP(base) > 0 && !base.includes("%"));
    if (!parseRange(base) || !parseRange(other) || isIP(base) !== isIP(other)) return;
    const list = new BlockList();
    list.addSubnet(base, prefix, `ipv${isIP(base)}`);
    expect(contains(parseRange(`${base}/${prefix}`), parseRange(other))).toBe(list.check(other, `ipv${isIP(base)}`));
  });
});

test("decimals compare as numbers do", () => {
  const number = fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.integer({ min: -20, max: 20 }));
  return fuzz(1000, fc.tuple(number, number), ([left, right]) => {
    expect(Math.sign(compareDecimals(left, right)) + 0).toBe(left < right ? -1 : Number(left > right));
  });
});

test("any shell line is read or called unreadable", () => {
  const lines = [
    "sudo -u x env A=1 sh -c 'a | b' && c $(d `e`) >f",
    "find . -exec a {} \\; ; xargs -I{} b <<E\n$(c)\nE",
  ];
  const pieces = ["$(", "${", "$((", "<(", "((", "[[ ", "case ", "if ", "for ", ";;", "`", ")", "@(", "coproc "];
  return fuzz(1500, mutatedText(lines, pieces), (line) => {
    const words = listCommands(line).flat();
    expect(words.filter((word) => word !== null && typeof word !== "string")).toEqual([]);
  });
});

// Bash runs these with no programs on its path and in restricted mode, and the pieces spell only made-up names.
const RECORDING = `PATH=/nonexistent FUNCNEST=1
command_not_found_handle() { local IFS=$'\\1'; printf '%s\\2' "$*" >&3; }
set -rf
for line; do printf '%s\\3' "$({ eval -- "$line"; } 3>&1 1>&2)" >&3; done`;

test("whatever Bash runs of a line is among the commands that were read from it", async () => {
  const quoting = [..."'\"\\#!{},=$", "''", '""', "\\\n", "$'\\x71'", '$"q"', "${z:-", "${z}"];
  const joining = [...";|&\n()`", "&&", "||", "$(", "<(", "{ ", "; }", "! ", "eval ", "<<<", "<<q\n", "\nq\n"];
  const line = madeOf([...Array(8).fill(["q", "zq", " ", " q "]).flat(), ...quoting, ...joining], 9);
  const readable = line.filter(
    (text) => parseLine(text, "bash") && !listCommands(text).some(([name]) => name === null),
  );
  let compared = 0;
  await fuzz(6, fc.array(readable, { minLength: 1, maxLength: 60, size: "max" }), (lines) => {
    const script = `exec 3>&1 >/dev/null 2>&1 </dev/null\n${RECORDING}`;
    const runs = execFileSync("bash", ["--norc", "-c", script, "q", ...lines], { encoding: "utf8" }).split("\x03");
    for (const [at, text] of lines.entries()) {
      for (const ran of runs[at].split("\x02").slice(0, -1)) {
        const words = ran.split("\x01");
        const isRead = (read) => {
          const known = read.includes(null) ? read.indexOf(null) : Math.max(read.length, words.length);
          return read.slice(0, known).join("\x01") === words.slice(0, known).join("\x01");
        };
        expect(listCommands(text).some(isRead), `${JSON.stringify(text)} ran ${JSON.stringify(words)}`).toBe(true);
        compared++;
      }
    }
  });
  expect(compared).toBeGreaterThan(20);
});
