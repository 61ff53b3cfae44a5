import { once } from "node:events";
import { createInterface } from "node:readline";
import { decisionRequestSchema, MAX_REQUEST_BYTES } from "@/lib/contracts/decisions";
import { shortName } from "@/lib/contracts/identifiers";
import { parseInput, Problem } from "@/lib/contracts/problem";
import { parseStrictJson } from "@/lib/json/strict";
import { impactOf } from "@/lib/policy/analysis/impact";
import { checkPolicy, runTests } from "@/lib/policy/check";
import { compilePolicy } from "@/lib/policy/compile";
import { describeRule } from "@/lib/policy/describe";
import { diffRules } from "@/lib/policy/diff";
import { judge } from "@/lib/policy/judge";
import { parsePolicy } from "@/lib/policy/parse";
import { DEFAULT_AGENT, type Subject } from "@/lib/policy/policy";
import { counted } from "@/lib/policy/text";
import { EXIT_FAULT, readTextFile } from "../io";
import { readCatalog, readPolicy } from "./policy-files";

type Files = [string, string];
type Options = { catalog?: string[]; json?: boolean; agent?: string };

function print(options: Options, json: object, lines: string[]): void {
  console.log(options.json ? JSON.stringify(json) : lines.join("\n"));
}

export async function check([file]: Files, options: Options): Promise<void> {
  const parsed = parsePolicy(await readTextFile(file));
  const catalog = await readCatalog(options.catalog);
  const error = (code: string, line: number | undefined, message: string): Row => ({
    code,
    severity: "error",
    rule_index: null,
    line,
    message,
  });
  type Row = { code: string; severity: string; rule_index: number | null; line: number | undefined; message: string };
  let findings: Row[];
  if (parsed.ok) {
    const result = checkPolicy(catalog, parsed);
    findings = [
      ...result.findings.map(({ ruleIndex, needsAcceptance, ...rest }) => ({
        ...rest,
        rule_index: ruleIndex,
        line: parsed.rulePositions[ruleIndex]?.line,
        needs_acceptance: needsAcceptance,
      })),
      ...result.tests.flatMap(({ passed, testIndex, message }) =>
        passed ? [] : error("failing_test", parsed.testPositions[testIndex]?.line, message),
      ),
    ];
    if (result.status !== "ready") process.exitCode = EXIT_FAULT;
  } else {
    findings = parsed.errors.map(({ line, message }) => error("invalid_policy", line, message));
    process.exitCode = EXIT_FAULT;
  }
  const lines = findings.map(({ line, severity, code, message }) => `${file}:${line}: ${severity} ${code}: ${message}`);
  print(options, { findings }, [...lines, `${counted(findings.length, "finding")}.`]);
}

export async function test([file]: Files, options: Options): Promise<void> {
  const { policy, tests, testPositions } = await readPolicy(file);
  if (tests.length === 0)
    throw new Problem("invalid_policy", `${file} has no "tests:" list, so there is nothing to run.`);
  const results = runTests(await readCatalog(options.catalog), compilePolicy(policy), tests).map(
    ({ name, passed, message, testIndex }) => ({ name, passed, message, line: testPositions[testIndex]?.line }),
  );
  const failed = results.filter(({ passed }) => !passed);
  print(options, { tests: results }, [
    ...failed.map(({ line, message }) => `${file}:${line}: ${message}`),
    `${results.length - failed.length} passed, ${failed.length} failed.`,
  ]);
  if (failed.length > 0) process.exitCode = EXIT_FAULT;
}

export async function diff([beforeFile, afterFile]: Files, options: Options): Promise<void> {
  const [before, after] = [(await readPolicy(beforeFile)).policy, (await readPolicy(afterFile)).policy];
  const changes = diffRules(before, after);
  const impact = impactOf(await readCatalog(options.catalog), compilePolicy(before), compilePolicy(after));
  const shifts = impact.shifts.map((shift) => ({
    ...shift,
    before: shift.before.decision,
    after: shift.after.decision,
  }));
  print(options, { changes, shifts, complete: impact.complete }, [
    ...changes.flatMap(({ kind, id, fields, before: was, after: is }) => [
      `${kind} ${id}${fields.length > 0 ? ` (${fields.join(", ")})` : ""}`,
      ...(was ? [`  - ${was.index + 1}. ${describeRule(was.rule)}`] : []),
      ...(is ? [`  + ${is.index + 1}. ${describeRule(is.rule)}`] : []),
      // A sentence shortens long values and leaves out deadlines and reasons.
      ...(was && is && describeRule(was.rule) === describeRule(is.rule)
        ? fields.map(
            (key) => `    ${key}: ${JSON.stringify(was.rule[key] ?? null)} -> ${JSON.stringify(is.rule[key] ?? null)}`,
          )
        : []),
    ]),
    ...shifts.map(
      (shift) =>
        `${shift.direction}: ${shift.before} -> ${shift.after}${shift.before === shift.after ? " on other terms" : ""} for ${JSON.stringify(shift.example)}`,
    ),
    `${counted(changes.length, "rule")} changed. ${impact.complete ? "Nothing else becomes looser or tighter." : "The comparison is incomplete: other requests may change too."}`,
  ]);
}

/** The API's request, plus the agent, which the API takes from the key. */
const requestLineSchema = decisionRequestSchema.extend({ agent: shortName.optional() });

function parseRequestLine(line: string, defaultAgent: string): Subject {
  if (line.length > MAX_REQUEST_BYTES)
    throw new Error(`The request is larger than ${counted(MAX_REQUEST_BYTES, "byte")}.`);
  const request = parseInput(requestLineSchema, parseStrictJson(Buffer.from(line, "latin1")));
  const { agent = defaultAgent, capability, args = {}, context } = request;
  return { agent, capability, args, context };
}

export async function evaluate([file]: Files, options: Options): Promise<void> {
  const policy = compilePolicy((await readPolicy(file)).policy);
  const catalog = await readCatalog(options.catalog);
  const { agent = DEFAULT_AGENT } = parseInput(requestLineSchema.pick({ agent: true }), { agent: options.agent });
  let number = 0;
  // Latin-1 keeps every byte, so that the strict parser can refuse invalid UTF-8.
  for await (const line of createInterface({ input: process.stdin.setEncoding("latin1"), crlfDelay: Infinity })) {
    number++;
    if (line.trim() === "") continue;
    let subject: Subject;
    try {
      subject = parseRequestLine(line, agent);
    } catch (error) {
      throw new Problem("invalid_request", `Input line ${number}: ${(error as Error).message}`);
    }
    const { decision, ruleIndex, reasonCodes } = judge(catalog, policy, subject);
    const answer = JSON.stringify({ decision, rule_index: ruleIndex, reason_codes: reasonCodes });
    if (!process.stdout.write(`${answer}\n`)) await once(process.stdout, "drain");
  }
}
