// The browser as a witness: it holds the server to the key and the checkpoint that it saw last.
import type { Consistency, SignedHead } from "@/lib/contracts/audit";
import { type Checkpoint, openCheckpoint, parseCheckpoint } from "@/lib/evidence/checkpoint";
import { decodeBase64, formatVerifierKey, parseVerifierKey, splitNote } from "@/lib/evidence/note";
import { checkConsistency } from "@/lib/evidence/proof";
import { currentKey, followRotations, type KeyChain, openEarlierCheckpoint } from "@/lib/evidence/rotation";
import { messageOf } from "./fetch-own";

export interface Memory {
  key: string;
  checkpoint: string;
  /** Whether a person has vouched for the key, rather than the browser taking it on first sight. */
  isConfirmed: boolean;
}

export type Alarm = "unknown_key" | "bad_signature" | "rolled_back" | "rewritten" | "unproved";

export type Verdict =
  | { alarm: null; memory: Memory; sinceSize: number | null; hasRotated: boolean }
  /** `offered` is what the browser would remember if told to start again from the server's word. */
  | { alarm: Alarm; message: string; offered?: Memory };

/** Reads a checkpoint and checks no signature. */
export function claimedCheckpoint(note: string): Checkpoint {
  return parseCheckpoint(splitNote(note).text);
}

function keysVouchedBy(trusted: string, { key, rotations }: SignedHead): KeyChain | undefined {
  try {
    const chain = followRotations(parseVerifierKey(trusted), rotations);
    return formatVerifierKey(currentKey(chain)) === key ? chain : undefined;
  } catch {
    return undefined;
  }
}

/**
 * A page may be older than what another tab has seen since, so the page's checkpoint and the remembered one are not
 * compared with each other. Both must lead to the head that the server signs now.
 */
export async function witness(
  shown: string,
  memory: Memory | null,
  prove: (sizes: number[]) => Promise<Consistency>,
): Promise<Verdict> {
  let stage: Alarm = "bad_signature";
  try {
    const earlier = [shown, ...(memory ? [memory.checkpoint] : [])].map(claimedCheckpoint);
    stage = "unproved";
    const { head, proofs } = await prove(earlier.map(({ size }) => size));
    stage = "bad_signature";
    const present = openCheckpoint(head.checkpoint, parseVerifierKey(head.key));
    const isSameKey = memory?.key === head.key;
    const offered = { key: head.key, checkpoint: head.checkpoint, isConfirmed: !isSameKey || memory.isConfirmed };

    const chain = keysVouchedBy(memory?.key ?? head.key, head);
    if (!chain) {
      const message = "No logged rotation leads from the key that this browser remembers to the one that signs now.";
      return { alarm: "unknown_key", message, offered };
    }
    openEarlierCheckpoint(shown, chain);

    for (const [at, seen] of [...earlier.entries()].reverse()) {
      if (seen.size > present.size) {
        const message = `This browser saw ${seen.size} entries, and the log now has ${present.size}.`;
        return { alarm: "rolled_back", message, offered };
      }
      const proof = proofs[at]?.map((hash) => decodeBase64(hash, "The consistency proof"));
      if (!proof || !checkConsistency(seen, present, proof)) {
        const message = `The server cannot prove that the log still begins with the ${seen.size} entries that this browser saw.`;
        return { alarm: "rewritten", message, offered };
      }
    }
    return {
      alarm: null,
      memory: { ...offered, isConfirmed: memory?.isConfirmed ?? false },
      sinceSize: earlier[1]?.size ?? null,
      hasRotated: memory !== null && !isSameKey,
    };
  } catch (error) {
    return { alarm: stage, message: messageOf(error) };
  }
}
