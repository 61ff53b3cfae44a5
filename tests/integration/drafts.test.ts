import { afterAll, beforeAll, expect, it } from "vitest";
import { adoptStarter } from "@/lib/server/services/drafts/adopt-starter";
import { checkArguments } from "@/lib/server/services/drafts/check-arguments";
import { listPastRequests } from "@/lib/server/services/drafts/past-requests";
import { readConflictingEdits, readDraft } from "@/lib/server/services/drafts/read-draft";
import { listDraftRevisions, readDraftRevision } from "@/lib/server/services/drafts/read-revisions";
import { keepConflictingEdits, saveDraft } from "@/lib/server/services/drafts/save-draft";
import { startInstance } from "../support/instance";
import { POLICY } from "../support/samples";

const person = (name, ...roles) => ({ kind: "user" as const, email: `${name}@example.com`, roles, groups: [] });
const [ada, bob] = [person("ada", "admin"), person("bob", "admin")];
let instance, gate;

beforeAll(async () => {
  instance = await startInstance();
  gate = instance.gate;
  await instance.addUser(ada.email, ada.roles);
});
afterAll(() => instance.stop());

it("lets one of many saves of a revision through, the first one included", async () => {
  for (const revision of [0, 1]) {
    const texts = Array.from({ length: 8 }, (_, n) => `# ${revision} ${n}`);
    const results = await Promise.all(
      texts.map((source) => saveDraft(gate, ada, { source, baseVersion: 1, revision })),
    );
    const winner = results.findIndex(({ status }) => status === "saved");
    expect(results.toSpliced(winner, 1)).toMatchObject(
      Array(7).fill({ status: "conflict", theirs: { source: texts[winner] } }),
    );
    expect(await readDraft(gate, bob)).toMatchObject({
      source: texts[winner],
      revision: revision + 1,
      saved: { by: ada.email },
    });
  }
});

it("takes a save that is sent twice as one", async () => {
  const input = { ...(await readDraft(gate, ada)), source: "not: [valid" };
  const first = await saveDraft(gate, ada, input);
  expect(await saveDraft(gate, ada, input)).toEqual({ ...first, status: "saved" });
});

it("keeps conflicting edits for their author until a save settles them", async () => {
  const edits = { source: "mine", ancestor: "old", baseVersion: 1 };
  await keepConflictingEdits(gate, bob, edits);
  await saveDraft(gate, bob, { ...edits, revision: 0, settlesConflict: true });
  expect([await readConflictingEdits(gate, bob), await readConflictingEdits(gate, ada)]).toEqual([edits, null]);
  await saveDraft(gate, bob, { ...(await readDraft(gate, bob)), source: "merged", settlesConflict: true });
  expect(await readConflictingEdits(gate, bob)).toBeNull();
});

it("ends a draft when its text is published, but not when it is an older version's", async () => {
  const source = `${POLICY}# new\n`;
  await saveDraft(gate, ada, { ...(await readDraft(gate, ada)), source });
  await instance.publish(source);
  await instance.publish(`${source}# newer\n`);
  const closed = await readDraft(gate, ada);
  expect(closed).toMatchObject({ baseVersion: 3, saved: null });
  await saveDraft(gate, ada, { ...closed, source: POLICY });
  expect(await readDraft(gate, ada)).toMatchObject({ source: POLICY, saved: { by: ada.email } });
});

it("lets no starter replace unpublished changes", async () => {
  await saveDraft(gate, ada, { ...(await readDraft(gate, ada)), source: "# precious" });
  expect(await adoptStarter(gate, ada, { id: "refunds" })).toEqual({ isDraft: false });
  expect((await readDraft(gate, ada)).source).toBe("# precious");
});

const saveSource = async (actor, source, operation) =>
  saveDraft(gate, actor, { ...(await readDraft(gate, actor)), source, operation });
async function readLatestRevision() {
  const [latest] = await listDraftRevisions(gate, bob);
  return { ...latest, ...(await readDraftRevision(gate, bob, latest)) };
}

it("keeps a replaced text as a revision, and tracks whose changes the draft holds", async () => {
  await saveSource(ada, "# from ada", "upload");
  expect(await saveSource(bob, "# from ada and bob")).toMatchObject({ authors: [ada.email, bob.email] });
  expect(await readLatestRevision()).toMatchObject({ source: "# from ada", savedBy: ada.email, operation: "upload" });
  expect(await saveSource(bob, "# a file", "upload")).toMatchObject({ authors: [bob.email] });
  expect(await readLatestRevision()).toMatchObject({ source: "# from ada and bob", authors: [ada.email, bob.email] });
  expect(await saveSource(bob, "# from ada", "restore")).toMatchObject({ authors: [ada.email, bob.email] });
  expect(await saveSource(bob, `${POLICY}# new\n# newer\n`, "discard")).toMatchObject({ authors: [] });
  expect(await saveSource(ada, "# afresh")).toMatchObject({ authors: [ada.email] });
  expect(await readLatestRevision()).toMatchObject({ source: "# from ada", operation: "restore" });
});

it("keeps discarded conflicting edits as a revision, and leaves the shared draft as it is", async () => {
  const draft = await readDraft(gate, bob);
  const edits = { source: "# conflicting", baseVersion: 3, ancestor: "# old", ancestorBaseVersion: 2 };
  await keepConflictingEdits(gate, bob, edits);
  expect(await readConflictingEdits(gate, bob)).toEqual(edits);
  await saveDraft(gate, bob, { ...draft, settlesConflict: true });
  expect(await readLatestRevision()).toMatchObject({ source: edits.source, operation: "conflict" });
  expect(await readDraft(gate, bob)).toEqual(draft);
});

it("deletes revisions beyond the limit, but not another admin's last work", async () => {
  await saveSource(ada, "# the last work of ada", "upload");
  await saveSource(bob, "# first of bob", "upload");
  const lastWork = await readLatestRevision();
  const filler = { source: "", digest: "", byteCount: 0, baseVersion: 3, operation: "edit", authors: [bob.email] };
  await gate.db.policyDraftRevision.createMany({
    data: Array(200).fill({ ...filler, savedBy: bob.email, savedAt: new Date() }),
  });
  await saveSource(bob, "# second of bob", "upload");
  expect(await listDraftRevisions(gate, ada)).toHaveLength(203);
  expect(await readDraftRevision(gate, ada, lastWork)).toEqual({ source: "# the last work of ada", baseVersion: 3 });
  await expect(readDraftRevision(gate, ada, { id: lastWork.id + 1 })).rejects.toMatchObject({ code: "not_found" });
});

it("names the cause when a text cannot be stored", async () => {
  await expect(saveDraft(gate, ada, { source: "a\0", baseVersion: 1, revision: 0 })).rejects.toThrow(/NUL/);
  await expect(checkArguments(gate, ada, "[")).rejects.toMatchObject({ code: "malformed_json" });
});

it("keeps drafts from other roles, and past arguments from admins who are not auditors", async () => {
  const other = person("eve", "reviewer", "auditor");
  await expect(readDraft(gate, other)).rejects.toMatchObject({ code: "forbidden" });
  await expect(saveDraft(gate, other, { source: "", baseVersion: 1, revision: 0 })).rejects.toMatchObject({
    code: "forbidden",
  });
  const agent = await instance.addAgent("asker");
  await agent.decide({ capability: "fw.list", args: { zone: "dmz" }, context: { purpose: "audit" } });
  const subjectFor = async (actor) => (await listPastRequests(gate, actor, { capability: "fw.list" }))[0]?.subject;
  expect(await subjectFor(ada)).toEqual({ agent: "asker", capability: "fw.list", args: {} });
  expect(await subjectFor(other)).toMatchObject({ args: { zone: "dmz" }, context: { purpose: "audit" } });
});
