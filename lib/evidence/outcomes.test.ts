import * as fc from "fast-check";
import { expect, test } from "vitest";
import { verifyBundle } from "./bundle/verify";
import { filesOf, MemoryLog, sampleLog, sourceOf } from "./testing/memory-log";

const report = (log, { record }, actor = "agent:bot") =>
  log.add("outcome", { decision_id: record.decision_id, status: "succeeded" }, actor);
const decideWith = (log, fields) => ({ record: Object.assign(log.decide().record, fields) });
const forget = (log) => Array.from({ length: 5 }, () => log.decide());

/** `later` edits the entries for every reading but the first. */
async function verify(log, outcomeWindow = 2, later = (text) => text) {
  const files = await filesOf(log.contents());
  const edited = new Map(files).set("entries.jsonl", Buffer.from(later(files.get("entries.jsonl").toString())));
  let readings = 0;
  const read = (path) => sourceOf(path === "entries.jsonl" && ++readings > 1 ? edited : files).read(path);
  const result = await verifyBundle({ paths: [...files.keys()], read }, { key: log.signer.key, outcomeWindow });
  return { ...result, readings };
}

test("outcomes that come in time need one reading, however many actions have none", async () => {
  const log = sampleLog();
  for (let round = 0; round < 5; round++) report(log, forget(log).at(-2));
  expect(await verify(log)).toMatchObject({ ok: true, readings: 1 });
});

test("late honest outcomes pass, at one more reading for each full or last group", async () => {
  const log = sampleLog();
  const early = [log.entries[3], log.entries[4], ...forget(log)];
  forget(log);
  for (const action of early) report(log, action);
  expect(await verify(log)).toMatchObject({ ok: true, readings: 1 + Math.ceil(7 / 2) });
});

test.each([
  ["of a block", (log) => decideWith(log, { decision: "block" })],
  ["of an unused approval", (log) => log.decide({})],
  ["of an unknown action", () => ({ record: { decision_id: "dec_none" } })],
  ["of another agent's action", (log) => Object.assign(log.decide(), { actor: "agent:other" })],
  ["that follows one in time", (log) => report(log, log.entries[3]) && log.entries[3]],
  ["that follows a late one", (log) => forget(log) && report(log, log.entries[3]) && log.entries[3]],
  ["that comes before its action", (log) => ({ record: { decision_id: `dec_${log.entries.length + 6}` } })],
])("a late outcome %s fails at its line", async (_, prepare) => {
  const log = sampleLog();
  const action = prepare(log);
  forget(log);
  report(log, action);
  const line = log.entries.length;
  log.decide();
  expect(await verify(log)).toMatchObject({ code: "story_invalid", file: "entries.jsonl", line, readings: 2 });
});

test.each([
  ["make a block an allow", (text) => text.replace('"block"', '"allow"')],
  ["are no entries", (text) => `null\n${text}`],
  ["end early", (text) => text.slice(0, 500)],
])("lines that %s on the second reading fail", async (_, later) => {
  const log = sampleLog();
  const blocked = decideWith(log, { decision: "block" });
  forget(log);
  report(log, blocked);
  expect(await verify(log, 2, later)).toMatchObject({ code: "file_changed", file: "entries.jsonl" });
});

test("any window gives the verdict and line of a check that forgets nothing", async () => {
  const kind = fc.constantFrom("allow", "allow", "allow", "block", "report", "report", "report", "claim");
  const step = fc.tuple(kind, fc.constantFrom("agent:a", "agent:b"), fc.nat(4));
  const seen = new Set();
  const agrees = async (steps, window) => {
    const log = new MemoryLog();
    const running = new Set();
    let line;
    for (const [kind, actor, number] of steps) {
      const action = (kind === "report" && [...running][number]) || `${actor} dec_${number}`;
      const [agent, decision_id] = action.split(" ");
      if (kind === "allow" || kind === "block") {
        decideWith(log, { decision: kind, decision_id });
        log.entries.at(-1).actor = agent;
        if (kind === "allow") running.add(action);
      } else if (kind === "claim" || running.has(action)) {
        report(log, { record: { decision_id } }, agent);
        if (!running.delete(action)) line ??= log.entries.length;
      }
    }
    const result = await verify(log, window);
    expect(result).toMatchObject(line ? { code: "story_invalid", line } : { ok: true });
    seen.add(`${result.ok} ${Math.min(result.readings, 3)}`);
  };
  const steps = fc.array(step, { maxLength: 40, size: "max" });
  await fc.assert(fc.asyncProperty(steps, fc.integer({ min: 1, max: 3 }), agrees), { seed: 1, numRuns: 100 });
  // Passes and failures, each after one, two and more readings.
  expect(seen.size).toBe(6);
});
