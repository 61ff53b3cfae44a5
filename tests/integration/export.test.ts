import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { parse } from "csv-parse/sync";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { OPERATOR } from "@/lib/server/services/actor";
import { exportLog } from "@/lib/server/services/export/export-log";
import { zipOf } from "@/lib/server/services/export/zip";
import { evidenceCommands, readJsonLines, SECRET_ADDRESS, tellStory } from "../support/evidence";
import { startInstance } from "../support/instance";

let instance, story, run, exported, verify, freshPath;

beforeAll(async () => {
  instance = await startInstance();
  story = await tellStory(instance);
  ({ run, exported, verify, freshPath } = await evidenceCommands(instance.storage));
});
afterAll(() => instance.stop());

const leftovers = (path) => readdirSync(instance.storage.folder).filter((name) => path.endsWith(name.split(".")[0]));
const allText = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .flatMap((path) => (statSync(path).isFile() ? [readFileSync(path, "utf8")] : []))
    .join("");

describe("a bundle", () => {
  test("holds the whole log, its own export included, and no argument value", async () => {
    const path = await exported();
    const entries = await instance.entries();
    expect(readJsonLines(path, "entries.jsonl")).toEqual(entries);
    expect(entries.at(-1)).toMatchObject({ type: "exported", actor: "operator", filter: null, intentions: false });
    expect(readFileSync(join(path, "checkpoint"), "utf8")).toBe((await run("checkpoint")).stdout);
    expect(await verify(path)).toMatchObject({ exit: 0, complete: true, entries: entries.length, intentions: null });
    expect(allText(path)).not.toContain(SECRET_ADDRESS);
    expect(statSync(path).mode & 0o077).toBe(0);
  });

  test("holds intentions and reasons when asked", async () => {
    const path = await exported("", "--intentions");
    const texts = readJsonLines(path, "intentions.jsonl");
    expect(texts).toContainEqual({ index: story.used.log_index, text: story.used.approval.canonical_intention });
    expect(texts.filter(({ text }) => text.includes('"reason":"=1+1"'))).toHaveLength(1);
    expect(await verify(path)).toMatchObject({ exit: 0, intentions: { checked: texts.length, absent: 0 } });
  });

  test("is a zip if its name says so", async () => {
    const path = await exported(".zip", "--intentions");
    expect(readFileSync(path).subarray(0, 2).toString()).toBe("PK");
    expect(await verify(path)).toMatchObject({ exit: 0, complete: true });
  });

  test("follows filters", async () => {
    const typesOf = async (...flags) => {
      const path = await exported("", ...flags);
      expect(await verify(path)).toMatchObject({ exit: 0, complete: false });
      return readJsonLines(path, "entries.jsonl").map((entry) => entry.record?.decision ?? entry.type);
    };
    const whole = ["require_approval", "vote", "approval_consumed", "outcome"];
    expect(await typesOf("--decision", story.used.approval.id, "--intentions")).toEqual(whole);
    expect(await typesOf("--agent", "guard", "--outcome", "block")).toEqual(["block"]);
    const day = story.allowed.record.evaluated_at.slice(0, 10);
    expect(await typesOf("--from", day, "--to", day, "--rule", "reads")).toEqual(["allow"]);
    expect(await typesOf("--person", "Ana@Example.com", "--type", "vote", "--type", "outcome")).toEqual([
      "vote",
      "vote",
    ]);
  });
});

describe("tables", () => {
  test("CSV has a row per entry, and text stays text", async () => {
    const long = "x".repeat(40_000);
    await story.agent.decide({ capability: "=1+1", correlation: { correlation_id: "@SUM" }, args: { long } });
    const text = readFileSync(await exported(".csv", "--format", "csv", "--intentions"), "utf8");
    expect(text).toMatch(/^\ufeffindex,time,type,.*,entry,attachment\r\n/);
    const rows = parse(text, { bom: true, columns: true });
    expect(rows.map(({ entry }) => JSON.parse(entry))).toEqual(await instance.entries());
    expect(rows.at(-2)).toMatchObject({
      capability: "'=1+1",
      correlation_id: "'@SUM",
      result: "block",
      agent: "guard",
    });
    expect(rows.at(-2).attachment).toMatch(/^\[cut to 32000 of 40\d+ characters/);
    expect(JSON.parse(rows[story.allowed.log_index].attachment).rationale).toBe('Café, "quoted",\nand 😀');
    expect(rows.flatMap(Object.values).filter((cell) => /^[=+\-@\t\r]/.test(cell) || cell.length > 32_767)).toEqual([]);
  });

  test("JSON lines are the entries with their indexes, and may be empty", async () => {
    const lines = readJsonLines(await exported(".jsonl", "--format", "jsonl"));
    expect(lines).toEqual((await instance.entries()).map((entry, index) => ({ index, ...entry })));
    expect(readJsonLines(await exported(".jsonl", "--format", "jsonl", "--agent", "nobody"))).toEqual([]);
  });

  test("OCSF events have what their class requires, and say what happened", async () => {
    const events = readJsonLines(await exported(".jsonl", "--format", "ocsf"));
    for (const [sequence, event] of events.entries()) {
      expect(event).toMatchObject({
        class_uid: 6003,
        category_uid: 6,
        type_uid: 600300 + event.activity_id,
        time: Date.parse(event.unmapped.entry.at),
        severity_id: expect.any(Number),
        metadata: { version: "1.8.0", product: { name: "Countersign" }, sequence },
        api: { operation: expect.any(String) },
        src_endpoint: { name: expect.any(String) },
      });
      expect(event.actor.app_name ?? event.actor.user.email_addr).toBeTruthy();
    }
    const told = events.slice(story.allowed.log_index).slice(0, 9);
    expect(told.map(({ disposition_id }) => disposition_id)).toEqual([1, 19, 2, 14, 8, 1, undefined, 14, 25]);
    expect(told.filter(({ is_alert }) => is_alert)).toEqual([told[1]]);
    expect(told[4].actor.user.email_addr).toBe("ana@example.com");
  });
});

describe("the result", () => {
  test("never replaces anything but an empty folder", async () => {
    const [file, folder] = [freshPath(".zip"), freshPath()];
    writeFileSync(file, "mine");
    mkdirSync(folder);
    expect((await run("export", "--out", `${folder}/`)).code).toBe(0);
    const before = [allText(folder), await instance.entries()];
    for (const path of [file, folder]) {
      expect(await run("export", "--out", path)).toMatchObject({
        code: 2,
        stderr: expect.stringMatching(/already exists/),
      });
    }
    expect(readFileSync(file, "utf8")).toBe("mine");
    expect((await run("export", "--out", join(file, "below"))).stderr).toMatch(/Cannot write/);
    expect([allText(folder), await instance.entries()]).toEqual(before);
  });

  test.each([
    [["--agent", "nobody"], /No entry matches/],
    [["--format", "records", "--type", "vote"], /No decision matches/],
    [["--from", "01/02/2027"], /from: must be a time/],
    [["--to", "2027-02-30"], /no such date/],
    [["--outcome", "deny"], /outcome/],
  ])("is refused for %j, with nothing written or logged", async (flags, reason) => {
    const path = freshPath(".zip");
    const { length } = await instance.entries();
    expect(await run("export", "--out", path, ...flags)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(reason),
    });
    expect(leftovers(path)).toEqual([]);
    expect(await instance.entries()).toHaveLength(length);
  });
});

test("only an auditor may export, and is named for it", async () => {
  const others = await instance.addUser("bo@example.com", ["admin", "reviewer"]);
  await expect(exportLog(instance.gate, others, {}).next()).rejects.toMatchObject({ code: "forbidden" });
  const auditor = await instance.addUser("cy@example.com", ["auditor"]);
  const path = freshPath(".zip");
  writeFileSync(path, await buffer(zipOf(exportLog(instance.gate, auditor, {}))));
  expect(await verify(path)).toMatchObject({ exit: 0, exported_by: "user:cy@example.com" });
});

test("a download that is abandoned ends its export", async () => {
  const pieces = exportLog(instance.gate, OPERATOR, {});
  const ended = new Promise((resolve) => {
    const zip = zipOf(
      (async function* () {
        try {
          yield* pieces;
        } finally {
          resolve(true);
        }
      })(),
    );
    zip.once("data", () => zip.destroy());
  });
  expect(await ended).toBe(true);
});

test("decisions go on while an export waits for its reader, and later exports hold them all", async () => {
  const paused = exportLog(instance.gate, OPERATOR, { format: "records" });
  await paused.next();
  const ask = () => story.agent.decide({ capability: "fw.list", correlation: { correlation_id: "burst" } });
  const burst = async () => {
    for (let round = 0; round < 12; round++) await Promise.all(Array.from({ length: 50 }, ask));
  };
  const [during] = await Promise.all([exported(".zip", "--intentions"), burst()]);
  await paused.return();
  expect(await verify(during)).toMatchObject({ exit: 0 });
  const after = await exported("", "--correlation", "burst", "--intentions");
  expect(await verify(after)).toMatchObject({ exit: 0, entries: 600, intentions: { checked: 600 } });
  expect(await verify(await exported())).toMatchObject({ exit: 0, entries: (await instance.entries()).length });
});

describe("an edited database gives an alarm and no export", () => {
  async function expectRefusal(ending, ...flags) {
    const path = freshPath(ending);
    const result = await run("export", "--out", path, ...flags);
    expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(/Integrity check failed/) });
    expect(leftovers(path)).toEqual([]);
  }
  const replaceInEntries = (from, to) =>
    instance.tamper("UPDATE log_batches SET entries = replace(entries, $1, $2)", from, to);

  test("when an entry was changed", async () => {
    await replaceInEntries('"decision":"block"', '"decision":"allow","was":"block"');
    await expectRefusal("");
    await expectRefusal(".zip", "--rule", "never");
    await expectRefusal("", "--format", "records");
    await expectRefusal(".csv", "--format", "csv");
    expect(await instance.entries()).toContainEqual(
      expect.objectContaining({ type: "integrity_alarm", subject: "export" }),
    );
    await replaceInEntries('"decision":"allow","was":"block"', '"decision":"block"');
  });

  test("when an entry is no longer JSON", async () => {
    await replaceInEntries('"decision":"warn"', "damaged");
    await expectRefusal("");
    await expectRefusal(".jsonl", "--format", "jsonl");
    await replaceInEntries("damaged", '"decision":"warn"');
  });

  test("when an intention was blanked, which must not pass for an erasure", async () => {
    const where = { firstIndex: story.used.log_index };
    const { attachments } = await instance.gate.db.logBatch.findUniqueOrThrow({ where });
    const store = (bytes) =>
      instance.tamper("UPDATE log_batches SET attachments = $1 WHERE first_index = $2", bytes, where.firstIndex);
    await store(null);
    const exporting = buffer(zipOf(exportLog(instance.gate, OPERATOR, { format: "csv", intentions: true })));
    await expect(exporting).rejects.toThrow(`entry ${where.firstIndex} was removed with no logged erasure`);
    await store(attachments);
  });

  test("when an earlier policy was changed", async () => {
    await instance.publish("rules: []");
    expect(await verify(await exported())).toMatchObject({ exit: 0 });
    await instance.tamper(
      "UPDATE policy_versions SET document = replace(document, 'block', 'allow') WHERE version = 1",
    );
    await expectRefusal(".zip");
  });
});
