// The limits that the docs state for input, far exceeded, with the server and the commands under a heap cap.
import { once } from "node:events";
import { cpSync, truncateSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { evidenceCommands } from "../support/evidence";
import { install } from "../support/installation";
import { cli } from "../support/process";
import { POLICY } from "../support/samples";
import { IS_LONG } from "./support/settings";

const HEAP_CAP = { NODE_OPTIONS: "--max-old-space-size=384" };
const MIB = 2 ** 20;
const LIST = { capability: "fw.list" };
const x = (length) => "x".repeat(length);
const times = (length, make) => Array.from({ length }, (_, at) => make(at));

const SHELL_CATALOG = `
agent: sh
capabilities:
  - name: run
  - { name: open, schema: { properties: { url: { format: uri } } } }
`;
const SHELL_RULE =
  "  - { match: { capability: sh.*, args: { line: { op: command_in, value: [ls] } } }, effect: allow }";

let site, server, agent;
beforeAll(async () => {
  const prepare = ({ importCatalog, publish }) => importCatalog(SHELL_CATALOG).then(() => publish(POLICY + SHELL_RULE));
  // With the embedded database, commands hand their files to the server.
  site = await install({ postgresUrl: "", prepare });
  ({ server, agent } = await site.run({ env: HEAP_CAP, args: [] }));
});
afterAll(() => site.remove());

// Each of these resolves to the words of the refusal.
const told = ({ status, body }) => `${status} ${body.code ?? body.record?.reason_codes}: ${body.detail ?? body.reason}`;
const post = async (...call) => told(await agent.call("POST", ...call));
const decide = (body, headers) => post("/decisions", body, headers);
const offer = (namespace, tools) => post("/offers", { namespace, tools });

async function run(args, input) {
  const { code, stdout, stderr } = await cli(args, { env: { ...site.storage.env, ...HEAP_CAP }, input });
  return `exit ${code}: ${stdout}${stderr}`;
}

/** A file of `size` bytes takes no room on disk for what follows its contents. */
function file(contents, size = undefined) {
  const path = join(site.storage.folder, "input");
  writeFileSync(path, contents);
  if (size) truncateSync(path, size);
  return path;
}
const publish = (...contents) => run(["policy", "publish", file(...contents)]);
const importCatalog = (...contents) => run(["catalog", "import", file(...contents)]);

async function upload(headers, chunks, path = "/api/v1/decisions") {
  const options = {
    method: "POST",
    agent: new Agent({ keepAlive: true }),
    headers: { authorization: `Bearer ${site.apiKey}`, ...headers },
  };
  const sending = request(server.url + path, options).on("error", () => {});
  Readable.from(chunks).pipe(sending);
  const [response] = await once(sending, "response");
  const body = await json(response).catch(() => ({}));
  sending.destroy();
  return told({ status: response.statusCode, body });
}

async function lastOf(count, call) {
  for (let at = 1; at < count; at++) expect(await call(at)).toMatch(/^200/);
  return call(count);
}

async function verifyWith(name, size) {
  const { exported, key, freshPath } = (site.evidence ??= await evidenceCommands(site.storage));
  const copy = freshPath();
  cpSync((site.bundle ??= await exported()), copy, { recursive: true });
  writeFileSync(join(copy, name), "");
  truncateSync(join(copy, name), size);
  return run(["verify", copy, "--key", key]);
}

const tool = (at) => ({ name: `t${at}`, schema: {} });
const rule = (more) => ({ match: { capability: "fw.list" }, effect: "require_approval", ...more });
const blockRule = (at) => `  - id: r${at}\n    match: { capability: fw.list, args: { n: ${at} } }\n    effect: allow\n`;

// prettier-ignore
const LIMITS = [
  ["a declared body", () => upload({ "content-length": 2 ** 40 }, ["{"]), /^413 too_large: .*4 MiB/],
  ["a streamed body", () => upload({}, Array(1024).fill(Buffer.alloc(MIB))), /^413 too_large: .*4 MiB/],
  ["headers", () => upload({ "x-long": x(100_000) }, ["{}"]), /^431/],
  ["nesting", () => decide("[".repeat(4 * MIB)), /^400 malformed_json: .*64 levels/],
  ["JSON values", () => decide({ ...LIST, args: { a: Array(1_300_000).fill({}) } }), /^413 too_large: .*200,000 values/],
  ["a number", () => decide("9".repeat(4 * MIB)), /^400 malformed_json: The number 9{80}… cannot/],
  ["a capability", () => decide({ capability: x(3 * MIB) }), /^400 invalid_request: capability: .*200/],
  ["a correlation id", () => decide({ ...LIST, correlation: { correlation_id: x(3 * MIB) } }), /^400 .*correlation_id: .*200/],
  ["an idempotency key", () => decide(LIST, { "idempotency-key": x(256) }), /^400 .*1 to 255/],
  ["a shell line", () => decide({ capability: "sh.run", args: { line: "ls;".repeat(MIB) } }), /^200 condition_error/],
  ["a text with a format", () => decide({ capability: "sh.open", args: { url: `a:${x(3 * MIB)}` } }), /^200 invalid_arguments/],
  ["an upload to the console", () => upload({ "next-action": "0", "content-length": 2 ** 40 }, ["["], "/login"), /^413 too_large: .*32 MiB/],
  ["an upload before signing in", () => upload({ "next-action": "0", "content-length": 30 * MIB }, ["["], "/login"), /^401 unauthorized: .*64 KiB/],
  ["pending approvals", () => lastOf(101, () => decide({ capability: "fw.ban", args: { ip: "x" } })), /^200 too_many_pending: .*100/],
  ["tools in an offer", () => offer("n", Array(100_000).fill({})), /^400 invalid_request: tools: .*2000/],
  ["the size of an offer", () => offer("n", [{ ...tool(0), description: x(4 * MIB) }]), /^413 too_large: .*4 MiB/],
  ["waiting offers", () => lastOf(21, (at) => offer(`n${at}`, [tool(0)])), /^409 too_many_offers: .*20/],
  ["a policy file", () => publish("", 1024 * MIB), /^exit 2: .*larger than 64 MiB/s],
  ["a policy's characters", () => publish(x(17 * MIB)), /^exit 2: .*16,777,216 characters/s],
  ["a policy's nesting in brackets", () => publish("[".repeat(15 * MIB)), /^exit 2: .*64 levels/s],
  ["a policy's nesting by indentation", () => publish("- ".repeat(7 * MIB)), /^exit 2: .*64 levels/s],
  ["rules", () => publish(`[${"1,".repeat(7 * MIB)}]`), /^exit 2: .*more than 50,000/s],
  ["rules, written out", () => publish(`rules:\n${times(150_000, blockRule).join("")}`), /^exit 2: .*more than 50,000/s],
  ["saved tests", () => publish(`rules: []\ntests: [${"1,".repeat(7 * MIB)}]`), /^exit 2: .*more than 10,000/s],
  ["aliases", () => publish(`x-0: &n0 a\n${times(60, (at) => `x-${at + 1}: &n${at + 1} [*n${at}, *n${at}]\n`).join("")}`), /^exit 2: .*Aliases add more/s],
  [
    "a glob, a reason, a ttl and a quorum",
    () => publish(JSON.stringify([{ match: { capability: x(MIB) } }, { reason: x(MIB) }, { approval: { ttl: 1e9 } }, { approval: { quorum: 101 } }].map(rule))),
    /^exit 2: .*1,?000.*2,?000.*ttl.*quorum.*100/s,
  ],
  ["capabilities", () => importCatalog(`agent: n\ncapabilities:\n${"- a\n".repeat(3 * MIB)}`), /^exit 2: .*more than 10,000/s],
  ["a password", () => run(["user", "add", "cy@example.com", "--role", "reviewer", "--password-stdin"], x(MIB)), /^exit 2: .*1,?024/s],
  ["a hook's input", () => run(["hook", "claude-code"], x(64 * MIB)), /too large to be checked/],
  ["a bundle's line", () => verifyWith("entries.jsonl", 1024 * MIB), /^exit 1: .*longer than 64 MiB/s],
  ["a bundle's manifest", () => verifyWith("manifest", 1024 * MIB), /^exit 1: .*16 MiB/s],
  ["a backup's line", () => run(["restore", file(Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(MIB)))))]), /^exit [12]: .*line is too long/s],
];
if (IS_LONG)
  LIMITS.push([
    "the values in a file",
    () => publish(`rules: []\nx-list: [${"1,".repeat(7 * MIB)}]`),
    /^exit 2: .*more than 1,000,000 values/s,
  ]);

test.for(LIMITS)("past the limit on %s", { timeout: IS_LONG ? 90_000 : 30_000 }, async ([, exceed, refusal]) => {
  expect((await exceed()).slice(0, 3000)).toMatch(refusal);
  expect(await decide(LIST)).toMatch(/^200 rule_matched/);
});

test("parallel requests with almost the maximum number of JSON values fit in the heap", async () => {
  const body = JSON.stringify({ ...LIST, args: { a: Array(199_000).fill({}) } });
  const answers = await Promise.all(times(100, () => decide(body)));
  expect(answers.filter((answer) => !/^(200 rule_matched|503 overloaded)/.test(answer))).toEqual([]);
  expect(await decide(body)).toMatch(/^200 rule_matched/);
});
