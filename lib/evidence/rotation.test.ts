import { expect, test } from "vitest";
import { signCheckpoint } from "./checkpoint";
import { formatVerifierKey } from "./note";
import { followRotations, openEarlierCheckpoint, signRotation } from "./rotation";
import { testSigner } from "./testing/signer";

const [first, second, third, thief] = ["first", "second", "third", "thief"].map((label) => testSigner(label));
const rotations = [signRotation(first, second), signRotation(second, third)];

test("any key of the chain leads to all of them, and no other key does", () => {
  const all = [first, second, third].map(({ key }) => formatVerifierKey(key));
  for (const { key } of [first, second, third])
    expect(followRotations(key, rotations).map(formatVerifierKey)).toEqual(all);
  expect(() => followRotations(thief.key, rotations)).toThrow(/none of this log's keys/);
});

test("a rotation needs both signatures", () => {
  const impostor = { key: first.key, sign: thief.sign };
  expect(() => signRotation(impostor, thief)).toThrow(/not signed by both/);
  expect(() => signRotation(thief, impostor)).toThrow(/not signed by both/);
  const borrowed = { ...signRotation(second, thief), previous_signature: rotations[1].previous_signature };
  expect(() => followRotations(second.key, [borrowed])).toThrow(/not signed by both/);
});

test("a chain cannot fork, run backwards, return to a key or rename the log", () => {
  expect(() => followRotations(first.key, [rotations[0], signRotation(first, thief)])).toThrow(/not in use/);
  expect(() => followRotations(first.key, rotations.toReversed())).toThrow(/not in use/);
  expect(() => followRotations(first.key, [rotations[0], signRotation(second, first)])).toThrow(/reuse/);
  expect(() => signRotation(first, testSigner("second", "other.example.com"))).toThrow(/name/);
});

test("a checkpoint opens if any key of the chain signed it", () => {
  const chain = followRotations(third.key, rotations);
  const head = { size: 4, root: new Uint8Array(32) };
  expect(openEarlierCheckpoint(signCheckpoint(head, first), chain)).toMatchObject(head);
  expect(() => openEarlierCheckpoint(signCheckpoint(head, thief), chain)).toThrow(/not signed/);
});
