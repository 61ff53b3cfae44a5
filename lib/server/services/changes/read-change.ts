import type { ChangeContent, ChangeDetail, ChangeSummary } from "@/lib/contracts/changes";
import type { Namespace } from "@/lib/policy/catalog";
import type { Gate } from "../../gate";
import { readAttachments } from "../../log/attachments";
import type { LogView } from "../../log/view";
import { authorize, isAllowed, type UserActor } from "../actor";
import { raisingAlarm } from "../alarms/raise";
import { findAccount } from "../people/account";
import { needsCode } from "../people/password";
import { loadVersion } from "../policy/read-version";
import { loadChange } from "./load";
import { type Payload, readPayload } from "./payload";
import { decryptSecretText } from "./secret-text";
import { codeHolder, signInCode } from "./sign-in-code";

async function contentOf(
  view: LogView,
  payload: Payload,
  namespaces: readonly Namespace[],
  showsSecret: boolean,
): Promise<ChangeContent> {
  const { kind } = payload;
  if (kind === "catalog") return { kind, namespaces: payload.subject, effects: payload.effects };
  if (kind === "access") return { kind, before: payload.before, after: payload.subject };
  if (kind === "agent") return { kind, before: payload.before, after: payload.subject };
  if (kind === "second_admin_off") return { kind };
  if (kind === "executor" || kind === "pattern_removal") {
    const secret = showsSecret ? decryptSecretText(view.keys, payload) : null;
    return kind === "executor"
      ? { kind, subject: payload.subject, secret, isReplacement: payload.baseIndex !== null }
      : { kind, subject: payload.subject, secret };
  }
  const { source, acceptedFindings, restores = null } = payload;
  const { version, policy } = await loadVersion(view, payload.baseVersion);
  return { kind, source, acceptedFindings, restores, base: { version, policy }, namespaces };
}

async function codeFor(
  view: LogView,
  viewer: UserActor,
  { id, proposer, closing, state }: ChangeSummary,
  payload: Payload,
): Promise<ChangeDetail["signInCode"]> {
  if (payload.kind !== "access" || state !== "approved" || !closing) return null;
  const code = signInCode(view.keys, id);
  if (!needsCode((await findAccount(view, payload.subject.email))?.passwordHash, code)) return null;
  const holder = await codeHolder(view, payload, { proposer, approver: closing.by });
  return holder ? { holder, code: holder === viewer.email ? code : null } : null;
}

export async function readChange(gate: Gate, actor: UserActor, { id }: { id: string }): Promise<ChangeDetail> {
  authorize(actor, "policy.read");
  const { namespaces } = await gate.log.configuration();
  return raisingAlarm(gate, id, () =>
    gate.log.read(async (view) => {
      const { proposal, closing, summary } = await loadChange(view, id);
      const payload = await readPayload(view, proposal.entry);
      const [proposed, closed] = await readAttachments(view, closing ? [proposal, closing] : [proposal]);
      const showsSecret = summary.state === "waiting" && isAllowed(actor, "loop.manage");
      return {
        ...summary,
        content: await contentOf(view, payload, namespaces, showsSecret),
        note: proposed ? String(proposed.fields.note) : null,
        reason: closed ? String(closed.fields.reason) : null,
        signInCode: await codeFor(view, actor, summary, payload),
      };
    }),
  );
}
