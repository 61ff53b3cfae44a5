import { z } from "zod";
import type { Access, ProposedAccess, Submitted } from "@/lib/contracts/changes";
import { email } from "@/lib/contracts/identifiers";
import { parseInput, Problem } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";
import type { AccessPayload } from "../changes/payload";
import { submit } from "../changes/submit";
import { requireRevision } from "../stale-edit";
import { accessOf, type Account, followsClaims, getEditedFields, requireAccount } from "./account";
import { accessInput } from "./add-user";
import { storeAccess } from "./store-access";

const targetInput = z.object({ email, revision: z.string().optional() });
const disabledInput = targetInput.extend({ disabled: z.boolean() });
const editInput = accessInput.extend({
  ...targetInput.shape,
  /** Needed for an account that follows the provider's claims, which then stops following them. */
  overrideClaims: z.boolean().default(false),
});

function changesWhoIsAdmin(before: Access, after: Access): boolean {
  const [was, is] = [before, after].map(({ roles }) => roles.includes("admin"));
  return was !== is || (is === true && before.disabled !== after.disabled);
}

/** Whether the account could then read arguments or cast votes that it cannot now. An owner's groups need no role. */
function widensAccess(before: Access, after: Access): boolean {
  if (after.disabled) return false;
  const gainsRole = after.roles.some((role) => !before.roles.includes(role));
  const gainsGroup = after.groups.some((group) => !before.groups.includes(group));
  return before.disabled || gainsRole || gainsGroup;
}

function changeUser(
  { log }: Gate,
  actor: Actor,
  { email, revision }: z.output<typeof targetInput>,
  change: (account: Account) => Partial<ProposedAccess>,
): Promise<Submitted> {
  // The agents that a person owns stop with their account, which changes the configuration.
  return log.reconfigure(async (transaction) => {
    const account = await requireAccount(transaction, email);
    requireRevision(revision, getEditedFields(account), `The account ${email}`);
    const before = accessOf(account);
    const subject = { ...before, ...change(account) };
    const payload: AccessPayload = { kind: "access", before, subject };
    return submit(transaction, actor, {
      payload,
      isGuarded:
        changesWhoIsAdmin(before, subject) || widensAccess(before, subject) || subject.accessSource !== undefined,
      apply: (authority) => storeAccess(transaction, authority, payload),
    });
  });
}

export async function changeAccess(gate: Gate, actor: Actor, input: z.input<typeof editInput>): Promise<Submitted> {
  authorize(actor, "people.manage");
  const { roles, groups, overrideClaims, ...target } = parseInput(editInput, input);
  return changeUser(gate, actor, target, (account) => {
    if (!followsClaims(account)) return { roles, groups };
    if (overrideClaims) return { roles, groups, accessSource: "console" };
    throw new Problem(
      "conflict",
      `The roles and groups of ${target.email} come from single sign-on. Add --override-claims to assign them here.`,
    );
  });
}

/**
 * Gives or takes the admin role as the provider last claimed, where a sign-in was not allowed to. An account whose
 * access is assigned in the console follows the claims again from its next sign-in.
 */
export async function followAdminClaim(
  gate: Gate,
  actor: Actor,
  input: z.input<typeof targetInput>,
): Promise<Submitted> {
  authorize(actor, "people.manage");
  return changeUser(gate, actor, parseInput(targetInput, input), (account) => {
    const { email, identity, assignedAccess, claimsAdmin, roles } = account;
    if (!identity || (!assignedAccess && claimsAdmin === roles.includes("admin"))) {
      throw new Problem("conflict", `No claim about ${email} is waiting.`);
    }
    const otherRoles = roles.filter((role) => role !== "admin");
    return {
      roles: claimsAdmin ? ["admin", ...otherRoles] : otherRoles,
      ...(assignedAccess && { accessSource: "provider" }),
    };
  });
}

/** Disabling also ends the person's sessions and feed tokens, so that enabling them again revives none. */
export async function setDisabled(gate: Gate, actor: Actor, input: z.input<typeof disabledInput>): Promise<Submitted> {
  authorize(actor, "people.manage");
  const { disabled, ...target } = parseInput(disabledInput, input);
  return changeUser(gate, actor, target, () => ({ disabled }));
}
