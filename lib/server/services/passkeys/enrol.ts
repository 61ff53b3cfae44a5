import { createPublicKey } from "node:crypto";
import { secondsAfter } from "@/lib/approval/machine";
import {
  type Enrolment,
  type EnrolmentOffer,
  enrolmentSchema,
  FRESH_SIGN_IN_SECONDS,
  MAX_PASSKEYS,
} from "@/lib/contracts/passkeys";
import { parseInput, Problem } from "@/lib/contracts/problem";
import { faultInCeremony, faultInNewCeremony, type PublicKey } from "@/lib/evidence/webauthn";
import type { Gate } from "../../gate";
import { proveEntries } from "../../log/entries";
import type { LogView } from "../../log/view";
import { actorName, authorize, type UserActor } from "../actor";
import { obstacleAt, passkeyStatus, readPasskeys } from "./register";

/** Goes by the log and not by the session's row, whose time could be edited. Returns the session's challenge. */
async function admit(gate: Gate, view: LogView, actor: UserActor, sessionId: string): Promise<Buffer> {
  authorize(actor, "votes.submit");
  const obstacle = obstacleAt(gate.publicUrl);
  if (obstacle) throw new Problem("passkey_refused", obstacle);
  const since = secondsAfter(view.now, -FRESH_SIGN_IN_SECONDS);
  const rows = await view.db.logEntry.findMany({
    where: { type: "signed_in", person: actor.email, at: { gt: since }, index: { lt: view.head.size } },
    select: { index: true },
  });
  const signIns = await proveEntries(
    view,
    rows.map(({ index }) => Number(index)),
  );
  if (!signIns.some(({ entry }) => entry.type === "signed_in" && entry.session_id === sessionId && entry.at > since)) {
    throw new Problem(
      "fresh_sign_in_required",
      `A passkey can only be added within ${FRESH_SIGN_IN_SECONDS / 60} minutes of signing in. Sign out and in again.`,
    );
  }
  return view.keys.seal("passkey challenge", sessionId);
}

export async function offerEnrolment(gate: Gate, actor: UserActor, sessionId: string): Promise<EnrolmentOffer> {
  const view = await gate.log.view();
  const { email } = actor;
  const challenge = (await admit(gate, view, actor, sessionId)).toString("base64url");
  const userHandle = view.keys.seal("passkey user", email).toString("base64url");
  return { ...(await passkeyStatus(gate, view, email)), email, userHandle, challenge };
}

function faultInKey(key: PublicKey): string | undefined {
  try {
    createPublicKey({ key, format: "jwk" });
    return undefined;
  } catch {
    return "The passkey's public key is not valid.";
  }
}

export async function enrolPasskey(gate: Gate, actor: UserActor, sessionId: string, input: Enrolment): Promise<void> {
  const { ceremony, publicKey, endorsement } = parseInput(enrolmentSchema, input);
  const { email } = actor;
  const rpId = new URL(gate.publicUrl).hostname;
  await gate.log.transact(async (transaction) => {
    const challenge = await admit(gate, transaction, actor, sessionId);
    const register = await readPasskeys(transaction, email);
    const entry = {
      type: "passkey_enrolled",
      actor: actorName(actor),
      email,
      credential_id: ceremony.credential_id,
      public_key: publicKey,
      rp_id: rpId,
      endorsement,
    } as const;
    const fault =
      faultInCeremony(ceremony, { type: "webauthn.create", rpId, challenge }) ??
      faultInKey(publicKey) ??
      faultInNewCeremony(ceremony, gate.publicUrl) ??
      register.faultInEnrolment(entry) ??
      (endorsement && faultInNewCeremony(endorsement, gate.publicUrl)) ??
      (register.of(email).length < MAX_PASSKEYS ? undefined : `You can have at most ${MAX_PASSKEYS} passkeys.`);
    if (fault) throw new Problem("passkey_refused", fault);
    transaction.append(entry);
  });
}
