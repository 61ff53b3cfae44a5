import { z } from "zod";
import type { Submitted } from "@/lib/contracts/changes";
import { parseInput, Problem } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";
import { rulesChangedAt } from "../changes/load";
import type { PolicyPayload } from "../changes/payload";
import { noteInput, submit } from "../changes/submit";
import { locate, sourceFile } from "../source-file";
import { readVersion } from "./read-version";
import { type Published, storeVersion } from "./store-version";

const terms = {
  note: noteInput,
  acceptFindings: z.boolean().default(false),
  /** The version that the author takes to be live. If another is, the answer is `conflict`. */
  baseVersion: z.int().nonnegative().optional(),
};
const publishInput = z.object({ ...terms, file: sourceFile });
const rollBackInput = z.object({ ...terms, version: z.int().positive() });

/** How often a policy is checked before giving up on a catalog that keeps changing. */
const MAX_CHECKS = 3;

async function publish(
  gate: Gate,
  actor: Actor,
  input: z.output<typeof publishInput>,
  restores?: number,
  checksLeft = MAX_CHECKS,
): Promise<Submitted<Published>> {
  const { file, note, acceptFindings, baseVersion } = input;
  // The check can be long, so it never runs under the log's lock, which decisions need.
  const { namespaces, epoch } = await gate.log.configuration();
  const agents = await gate.log.read(({ db }) => db.agent.findMany({ select: { name: true } }));
  const checked = await gate.policyThread.run(
    "checkPolicy",
    file.text,
    namespaces,
    agents.map(({ name }) => name),
  );
  if (!checked.ok) throw new Problem("invalid_policy", "The policy was not published.", locate(file, checked.errors));
  const { policy, status, obstacles } = checked;
  if (status === "refused") {
    throw new Problem("policy_refused", "The policy was not published: it has errors or failing tests.", obstacles);
  }
  if (status === "needs_acceptance" && !acceptFindings) {
    throw new Problem("policy_refused", "The policy was not published: fix these findings or accept them.", obstacles);
  }

  const catalogMoved = new Problem("conflict", "The catalog changed while the policy was being checked. Try again.");
  try {
    return await gate.log.reconfigure(async (transaction) => {
      const live = (await transaction.configuration()).policy.version;
      if (baseVersion !== undefined && baseVersion !== live) {
        throw new Problem("conflict", `Version ${live} was published meanwhile. Compare with it, then try again.`);
      }
      if ((await rulesChangedAt(transaction)).catalog >= Math.max(epoch, 1)) throw catalogMoved;
      const payload: PolicyPayload = {
        kind: "policy",
        subject: policy,
        source: file.text,
        acceptedFindings: obstacles,
        baseVersion: live,
        restores,
      };
      return submit(transaction, actor, { payload, note, apply: (by) => storeVersion(transaction, by, payload, note) });
    });
  } catch (error) {
    if (error !== catalogMoved || checksLeft === 1) throw error;
    return publish(gate, actor, input, restores, checksLeft - 1);
  }
}

/** Once this resolves as `applied`, no instance logs a decision under the older rules. */
export async function publishPolicy(
  gate: Gate,
  actor: Actor,
  input: z.input<typeof publishInput>,
): Promise<Submitted<Published>> {
  authorize(actor, "policy.write");
  return publish(gate, actor, parseInput(publishInput, input));
}

/** Publishes an earlier version's file as a new version, with every check that any other publish gets. */
export async function rollBackPolicy(
  gate: Gate,
  actor: Actor,
  input: z.input<typeof rollBackInput>,
): Promise<Submitted<Published>> {
  authorize(actor, "policy.write");
  const { version, ...rest } = parseInput(rollBackInput, input);
  const { source } = await readVersion(gate, actor, { version });
  return publish(gate, actor, { ...rest, file: { name: `version ${version}`, text: source } }, version);
}
