import { expect } from "vitest";
import { openCheckpoint } from "@/lib/evidence/checkpoint";
import { EMPTY_TREE, extendTree, leafHash, rootOf } from "@/lib/evidence/tree";
import { scanBatches } from "@/lib/server/log/scan";

/** Rebuilds the tree from the stored bytes, holds it against the signed checkpoint, and returns the entries. */
export async function expectWholeLog(gate) {
  const { db, head, keys } = await gate.log.view();
  const lines = [];
  for await (const batch of scanBatches(db, { from: 0, to: head.size })) lines.push(...batch.lines);
  const { size, root } = openCheckpoint(head.checkpoint, keys.signer.key);
  expect(lines).toHaveLength(size);
  expect([...rootOf(extendTree(EMPTY_TREE, lines.map(leafHash)).tree.frontier)]).toEqual([...root]);
  expect(await db.logEntry.count({ where: { index: { lt: size } } })).toBe(size);
  return lines.map((line) => JSON.parse(line));
}

/** Posts from several connections until stopped, or `most` requests have been sent. Keeps every answer. */
export function keepDeciding(clients, intention, { connections = 16, most = 20_000 } = {}) {
  const answers = [];
  let remaining = most;
  const loops = Array.from({ length: connections }, async (_, at) => {
    while (remaining-- > 0) {
      const answer = await clients[at % clients.length].decide(intention).catch(() => undefined);
      if (!answer) return;
      answers.push(answer);
    }
  });
  const finished = Promise.all(loops).then(() => answers);
  return {
    answers,
    finished,
    stop() {
      remaining = 0;
      return finished;
    },
  };
}

export function expectAllLogged(answers, entries) {
  const decided = answers.filter(({ status }) => status === 200).map(({ body }) => body);
  expect(decided.length).toBeGreaterThan(0);
  expect(decided.map(({ log_index }) => entries[log_index]?.record)).toEqual(decided.map(({ record }) => record));
}
