import { describe, expect, test } from "vitest";
import { OPERATORS } from ".";
import { compiled, parsed, rule, subject } from "../testing/policies";

const raw = String.raw;
const [COMPOSED, DECOMPOSED] = ["caf\u00e9", "cafe\u0301"];
const createRule = (effect, directories, more) =>
  rule(effect, "*", { path: { op: "path_under", value: directories } }, more);

// Each row: the directories, then paths that make the test true, false and unevaluable.
test.each([
  [[`/srv/${COMPOSED}`], [`/srv/${DECOMPOSED}/a.txt`], ["/srv/cafe/a.txt"], []],
  [[`/srv/${DECOMPOSED}`], [`/srv/${COMPOSED}/a.txt`], ["/srv/cafe"], []],
  [[`C:\\${COMPOSED}`], ["c:/CAFE\u0301/a"], [], []],
  [
    [raw`C:\work\app`],
    [
      raw`C:\work\app\a.ts`,
      "c:/WORK/App",
      raw`C:\..\work\\x\..\.\app/a`,
      raw`C:\work.\app. \a`,
      raw`C:\work\app::$INDEX_ALLOCATION\a`,
      raw`\\?\C:\work\app\a`,
      "//./c:/work/app",
      raw`\\localhost\c$\work\app`,
      raw`C:\work\app\PROGRA~1`,
    ],
    [raw`C:\work\app\..\b`, raw`C:\work\application`, raw`D:\work\app`, "/work/app", raw`C:\PROGRA~1\b`],
    [
      raw`C:work\app`,
      raw`\work\app`,
      raw`C:\work\app\.. \b`,
      raw`C:\work\app\COM1.txt`,
      raw`C:\work\APP~1\a`,
      raw`\\?\Volume{1}\work\app`,
      "C:\\work\\app\\\0",
    ],
  ],
  [
    [raw`\\files\team\docs`],
    [raw`\\FILES\Team\docs\a`, "//files/team/docs", raw`\\?\UNC\files\team\docs`, raw`\\files\team\..\docs`],
    [raw`\\files\other\docs`, "/files/team/docs"],
    [raw`\\files`],
  ],
  [["d:/"], [raw`D:\a`, "D:\\"], [raw`C:\a`], ["D:"]],
  [["/etc"], [], [raw`C:\etc`, "/ETC"], ["C:/../../etc/passwd"]],
  [["/"], ["/", "/a", raw`C:\a`], [], ["a"]],
])("path_under %j", (directories, ...groups) => {
  const evaluate = OPERATORS.path_under.compile(directories);
  const expected = groups.flatMap((paths, index) => paths.map((path) => [path, [true, false, null][index]]));
  expect(expected.map(([path]) => [path, evaluate(path)])).toEqual(expected);
});

test("a directory's normal form keeps its Unicode form and is stable", () => {
  const normalize = (values) => parsed([createRule("allow", values)]).policy.rules[0].match.args.path[0].value;
  const normalized = normalize([`/srv/${DECOMPOSED}/`, "c:/Work//app/", "C:\\", raw`\\?\UNC\files\team`]);
  expect(normalized).toEqual([`/srv/${DECOMPOSED}`, raw`C:\Work\app`, "C:\\", raw`\\files\team`]);
  expect(normalize(normalized)).toEqual(normalized);
  expect(() => normalize(["C:work"])).toThrow("must be an absolute path");
});

describe("readings of a path", () => {
  const evaluate = (rules, countersign_paths) =>
    compiled(rules).evaluate(subject("a.read", { path: "/a/file", countersign_paths }));
  const READINGS = { readings: [{ path: "/b/file" }], links: {} };
  const requireApproval = (directory, approval) => createRule("require_approval", [directory], { approval });

  test("the strictest verdict applies, whichever reading has it", () => {
    const getRuleIndex = (...rules) => evaluate(rules, READINGS).ruleIndex;
    expect(getRuleIndex(createRule("allow", ["/a"]), createRule("warn", ["/b"]))).toBe(1);
    expect(getRuleIndex(createRule("allow", ["/b"]), createRule("block", ["/a"]))).toBe(1);
    expect(getRuleIndex(requireApproval("/a", { quorum: 1 }), requireApproval("/b", { quorum: 2 }))).toBe(1);
  });

  test("two approvals of which neither is at least as strict block", () => {
    const rules = [requireApproval("/a", { groups: ["one"] }), requireApproval("/b", { groups: ["two"] })];
    expect(evaluate(rules, READINGS)).toMatchObject({ decision: "block", reasonCodes: ["condition_error"] });
  });

  test("forged links loosen nothing", () => {
    const forged = { readings: [{ path: "/b/file" }], links: { "/a": "/b" } };
    expect(evaluate([createRule("allow", ["/b"])], forged).decision).toBe("block");
  });

  test.each([
    "text",
    { readings: [1], links: {} },
    { readings: [], links: { a: "/b" } },
    { readings: Array(17).fill({}), links: {} },
  ])("%j is refused", (malformed) => {
    expect(evaluate([rule("allow", "*")], malformed).reasonCodes).toEqual(["invalid_arguments"]);
  });
});
