import { z } from "zod";
import { SECOND_ADMIN_OFF, type Submitted } from "@/lib/contracts/changes";
import { parseInput, Problem } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";
import { requireRevision } from "../stale-edit";
import { readRule } from "./rule";
import { noteInput, submit } from "./submit";

const ruleInput = z.object({ required: z.boolean(), note: noteInput, revision: z.string().optional() });

/** Turning the rule on takes one admin; turning it off takes two. */
export async function setSecondAdminRule(
  { log }: Gate,
  actor: Actor,
  input: z.input<typeof ruleInput>,
): Promise<Submitted> {
  authorize(actor, "policy.write");
  const { required, note, revision } = parseInput(ruleInput, input);
  return log.transact(async (transaction) => {
    const rule = await readRule(transaction);
    requireRevision(revision, rule, "The second-admin rule");
    if (rule.isOn === required) {
      throw new Problem("conflict", `The second-admin rule is already ${required ? "on" : "off"}.`);
    }
    return submit(transaction, actor, {
      payload: { kind: "second_admin_off", subject: SECOND_ADMIN_OFF },
      isGuarded: !required,
      note,
      async apply(authority) {
        transaction.append({ type: "second_admin_set", ...authority, required }, note ? { note } : undefined);
        return {};
      },
    });
  });
}
