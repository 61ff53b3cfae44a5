// What the manual names must exist, and what exists must be named.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { program } from "@/lib/cli/program";
import { environmentSchema, readSettings } from "@/lib/server/config";
import { SSO_PREFIX, ssoSchema } from "@/lib/server/sso-settings";
import { scripts } from "@/package.json";
import { examplesOf, PAGES, readPage } from "../support/manual";
import { ROOT } from "../support/storage";

const all = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const sorted = (names) => [...new Set(names)].sort();
const manual = PAGES.filter((page) => page !== "CHANGELOG.md")
  .map((page) => readPage(page).text)
  .join("\n");

function anchorsOf(page) {
  const headings = all(readPage(page).prose.toLowerCase(), /^#+ (.*)/gm);
  return headings.map((heading) => heading.replace(/[^\w -]/g, "").replaceAll(" ", "-"));
}

test.each(PAGES)("every relative link in %s resolves", (page) => {
  const broken = all(readPage(page).prose, /\]\((?!https:)(.*?)\)/g).filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test("the README links to every page", () => {
  const linked = all(readPage("README.md").prose, /\]\(([\w/-]+\.md)\)/g);
  expect(sorted(["README.md", ...linked])).toEqual(sorted(PAGES));
});

test("the settings are those that the server reads", () => {
  const [, ssoTable] = /`COUNTERSIGN_OIDC_…`([^]*?)\n\n/.exec(manual);
  const named = [
    ...all(manual, /\b(COUNTERSIGN_[A-Z_]+[A-Z]|DATABASE_URL)\b/g),
    ...all(all(ssoTable, /^\|(.*?)\|/gm).join(), /`(\w+)`/g).map((name) => SSO_PREFIX + name),
  ];
  const server = [...Object.keys(environmentSchema.shape), ...Object.keys(ssoSchema.shape).map((n) => SSO_PREFIX + n)];
  expect(sorted(named)).toEqual(sorted([...server, "COUNTERSIGN_API_KEY", "COUNTERSIGN_TEST_BROWSER"]));
});

test("the stated durations and ranges are the defaults", () => {
  const stated = [...manual.matchAll(/^\| `(COUNTERSIGN_\w+)` +\| `(\d.*?|never)`/gm)].map((row) => row.slice(1));
  expect(stated.length).toBeGreaterThan(5);
  expect(readSettings(Object.fromEntries(stated))).toEqual(readSettings({}));
});

function commandsUnder(parent, path = []) {
  return parent.commands.flatMap((command) => {
    const words = [...path, command.name()];
    return [{ name: words.join(" "), command }, ...commandsUnder(command, words)];
  });
}
const commands = commandsUnder(program);
const flagsOf = ({ command }) => command.options.map(({ long }) => long);

test("the commands listed are those of the command line", () => {
  const [, section] = readPage("docs/api.md").prose.split("## Command line");
  const listed = all(all(section, /^(\|.*)/gm).join(), /`(.*?)`/g);
  // The other groups do nothing by themselves.
  const runnable = commands.filter(({ name, command }) => command.commands.length === 0 || name === "checkpoint");
  expect(sorted(listed)).toEqual(sorted(runnable.map(({ name }) => name)));
});

test("every command shown exists, with its flags", () => {
  const { args } = JSON.parse(examplesOf("docs/connecting.md", "json")).mcpServers.files;
  const shown = all(manual, /(?:^|`|\$\(|\| |=\S+ |--no )countersign ([a-z][^`\n]*)/gm);
  // Signed notes begin with a line such as "countersign key rotation v1".
  const lines = [...shown.filter((line) => !line.endsWith(" v1")), args.join(" ")];
  expect(lines.length).toBeGreaterThan(20);
  for (const line of lines) {
    const found = commands.findLast(({ name }) => new RegExp(`^${name}\\b(?!-)`).test(line));
    expect(found, line).toBeDefined();
    expect(flagsOf(found), line).toEqual(expect.arrayContaining(all(line, / (--[a-z-]+)/g)));
  }
  const flags = ["--help", ...commands.flatMap(flagsOf)];
  // That page is about the flags of other programs.
  const ownPages = manual.replace(readPage("docs/commands-and-paths.md").text, "");
  expect(all(ownPages, /`(?:[a-z -]+ )?(--[a-z-]+)`/g).filter((flag) => !flags.includes(flag))).toEqual([]);
  expect(all(manual, /npm run ([\w:]+)/g).filter((name) => !(name in scripts))).toEqual([]);
});
