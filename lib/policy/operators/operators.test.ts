import { expect, test } from "vitest";
import { judge } from "../judge";
import { compiled, rule, subject } from "../testing/policies";

function truth(condition, given, path = "x") {
  const verdict = judge(null, compiled([rule("allow", "*", { [path]: condition })]), subject("a.b", { x: given }));
  return { rule_matched: true, no_matching_rule: false, condition_error: null }[verdict.reasonCodes[0]];
}

// Each row: the test, then arguments that make it true, false and unevaluable.
test.each([
  [{ op: "eq", value: 22 }, [22, "22"], ["022", "22 ", null], [[22], {}]],
  [{ op: "eq", value: true }, [true, "true"], ["True", 1], []],
  [{ op: "ne", value: "lan" }, ["wan", ""], ["lan", undefined], [["lan"]]],
  [{ op: "eq", value: "a", not: true, or_absent: true }, ["b", undefined], ["a"], [["b"]]],
  [{ op: "present" }, [0, "", false, [], {}], [null, undefined], []],
  [
    { op: "gt", value: 1000 },
    ["5000", 1e21, "1000.00000000000000000001"],
    [1000, "1000.0", -1],
    ["5,000", [5000], { v: 5000 }, "1e4", "", true, "05000"],
  ],
  [{ op: "lte", value: "-0.0000001" }, [-1e-7, "-1"], [0, "-0", "-0.00000009999999999999999999"], []],
  [{ op: "glob", value: "a*[0-9]?" }, ["a\n1😀", "a11"], ["ba11", "a1"], []],
  [{ op: "glob", value: "[!]a-c][*" }, ["d[", "-[x"], ["][", "b["], []],
  [{ op: "glob", value: "*a*a*a*a*a*a*b" }, ["aaaaaab"], ["a".repeat(100_000)], []],
  [{ op: "regex", value: "(a+)+.b" }, ["a\nb"], ["aab\n", "a".repeat(10_000)], []],
  [
    { op: "cidr_overlaps", value: ["10.0.0.0/8"] },
    ["::ffff:10.0.0.1", "::ffff:a00:1", "10.0.0.1/32", "0.0.0.0/0"],
    ["11.0.0.0", "::10.0.0.1"],
    [],
  ],
  [
    { op: "cidr_in", value: ["10.0.0.0/8", "fd00::/8"] },
    ["10.1.0.0/16", "FD00::1"],
    ["10.0.0.0/7"],
    ["010.0.0.1", "167772161", 167772161, "10.1", "::ffff:010.0.0.1", "10.0.0.1/33", "fd00::1%eth0"],
  ],
  [
    { op: "path_under", value: ["/srv/app/"] },
    ["/srv/app", "//srv/./x/../app/a"],
    ["/srv/app/../../etc/passwd", "/srv/application"],
    ["app/a", "~/a", "/srv/app/\0", "/srv/app/..\\a"],
  ],
  [
    { op: "host_in", value: ["*.Example.com"] },
    ["https://A.example.com.:8443/x", "ssh://A.example.com"],
    ["https://a.example.com@other.test/", "https://a.example.com.other.test/", "https://example.com"],
    [
      "a.example.com",
      "https://a.example.com\\@other.test/",
      "file:///a",
      "postgres://other.test,a.example.com/db",
      "https://a.example.com../",
    ],
  ],
  [
    { op: "host_in", value: ["127.0.0.1", "0:0:0:0:0:0:0:1"] },
    ["http://127.1/", "http://[::ffff:127.0.0.1]/", "http://[::1]:80/"],
    ["http://[::2]/"],
    [],
  ],
  [{ op: "lt", value: 5, each: "all" }, [[1, "2"]], [[1, 9], [9, "x"], []], [[1, "x"], [null], 1]],
  [
    { op: "eq", value: "a", each: "any", not: true },
    [
      ["a", "b"],
      [{}, "b"],
    ],
    [["a"]],
    [["a", {}]],
  ],
  [
    { op: "command_in", value: ["git status", "ls"] },
    ["git status -s", "'git' \"status\" | ls *.ts 2>&1", "(ls; ls) # rm", "ls '$(rm x)'"],
    [
      "git status && rm x",
      "git status $(rm x)",
      "git status > f",
      "git status\nrm x",
      "git status `rm x`",
      "A=1 ls",
      "ls $A",
      "git statusx",
      "./ls",
      "ls <(rm x)",
      "ls >& f",
      "ls() { ls; }",
      "{ ls; } > f",
      "ls & rm x",
      'ls "$(rm x)"',
      "ls {a}>&1",
      "",
    ],
    ["ls 'open", "ls )", "ls\rrm x", "ls ".repeat(40_000)],
  ],
  [
    { op: "command_has", value: ["rm", "git push"] },
    [
      "/bin/rm x",
      "r'm' x",
      "\\rm x",
      "sudo -u root env A=1 rm x",
      "bash -lc 'ls; rm x'",
      'echo "$(ls `rm x`)"',
      "if a; then git push; fi",
      "ls | xargs -n 1 rm",
      "find . -exec rm {} +",
      "timeout 5 rm x",
      "eval 'rm x'",
      "time rm x",
      "cat <<E\n$(rm x)\nE",
      "echo ${a:-$(rm x)}",
      "$a; rm x",
      "ls | xargs -I {} rm {}",
      "bash -euo pipefail -c 'rm x'",
      "pkexec taskset -c 1 rm x",
    ],
    [
      "echo rm",
      "git status $A",
      "rmdir x",
      "sudo ls rm",
      "command -v rm",
      "find . -name '*.ts'",
      "[ -f x ]",
      "source .venv/bin/activate && pytest",
      "bash -x build.sh",
      "xargs -I{} cat {}",
    ],
    [
      "$a x",
      "$(echo rm) x",
      "r? x",
      "{rm,x}",
      "git $a",
      "ls | sh",
      "ls | sh /dev/stdin",
      "ls | bash -s x",
      "ls | chroot /",
      "source <(ls)",
      "xargs -I c c x",
      "xargs -I{} sh -c 'ls {}'",
      "fish -c 'rm x'",
      'sh -c "$a"',
      "sudo --unknown ls",
      "xargs git",
      "env -S 'rm x'",
      "echo $(",
      `${"$(".repeat(20_000)}a${")".repeat(20_000)}`,
    ],
  ],
  [
    { op: "command_has", value: ["kubectl delete -n prod", "gh api -X DELETE", "aws --profile=prod"] },
    ["kubectl delete -n prod pod web"],
    ["kubectl delete pod web -n test", "kubectl get pod -n prod", "gh api repos/a -X GET", "aws s3 ls --profile test"],
    [
      "kubectl delete pod web -n prod",
      "kubectl -n prod delete pod web",
      "kubectl delete pod web -n=prod",
      "gh api repos/a -XDELETE",
      "aws s3 rm a --profile prod",
    ],
  ],
  [
    { op: "host_in", value: ["db.prod"] },
    ["postgres://db.prod/app?sslmode=require"],
    ["https://localhost/?host=db.prod"],
    ["postgres://localhost/app?host=db.prod", "postgres://db.prod/app?hostaddr=192.0.2.1"],
  ],
  [
    { op: "command_has", value: ["git push", "gh repo delete", "make deploy", "cargo publish", "nerdctl rm --force"] },
    ["git push -C dir", "git -C dir push; git push", "nerdctl rm --force a"],
    [
      "git -C dir status",
      "git -C dir stash push",
      'git -C dir commit -m "$message"',
      "git --git-dir=a log push",
      "git log --grep push",
      "git --version",
      "gh -R a/b repo view delete",
      "nerdctl rm a",
      "nerdctl run --force a",
    ],
    [
      "git -C dir push",
      "git -Cdir push",
      "git --no-pager -c a=b --git-dir=c push",
      "sudo sh -c 'git -C dir push'",
      "git -C $dir status",
      "gh repo -R a/b delete",
      "gh -R repo repo delete",
      "make A=1 deploy",
      "cargo +nightly publish",
      "nerdctl rm a --force",
      "nerdctl -H host rm -v --force=true a",
      "nerdctl rm a $more",
    ],
  ],
])("%j", (condition, ...groups) => {
  const wrong = groups.flatMap((group, index) =>
    group.map((given) => [given, truth(condition, given)]).filter(([, got]) => got !== [true, false, null][index]),
  );
  expect(wrong).toEqual([]);
});

test.each([
  ["1.2.3.4", "public", true],
  ["::ffff:127.0.0.1", "loopback", true],
  ["10.0.0.0/8", "private", true],
  ["fe80::1", "link_local", true],
  ["203.0.113.9", "public", false],
  ["0.0.0.0/0", "public", null],
  ["8.0.0.0/6", "public", null],
  ["example.com", "public", null],
])("the scope of %s is %s: %s", (address, value, expected) => {
  expect(truth({ op: "eq", value }, address, "x__scope")).toBe(expected);
});

test("paths go through objects only, and read own keys only", () => {
  const present = { op: "present" };
  expect([{ y: 1 }, {}, null, "text", [{ y: 1 }]].map((given) => truth(present, given, "x.y"))).toEqual([
    true,
    false,
    false,
    null,
    null,
  ]);
  expect(truth(present, { "a.b": 1 }, "x.a\\.b")).toBe(true);
  expect(truth(present, { "a[0]": 1 }, "x.a\\[0]")).toBe(true);
  expect(() => truth(present, [{ y: 1 }], "x[0].y")).toThrow(/cannot pick from a list/);
  expect(truth(present, {}, "x.constructor")).toBe(false);
  expect(truth(present, {}, "__proto__")).toBe(false);
  expect(truth(present, JSON.parse('{"__proto__":1}'), "x.__proto__")).toBe(true);
});
