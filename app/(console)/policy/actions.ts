"use server";

import { redirect } from "next/navigation";
import { textOf } from "@/app/form-data";
import type { ConflictingEdits, DraftRevision, DraftText, OpenedDraft, SaveInput } from "@/lib/contracts/drafts";
import { guardAction } from "@/lib/server/auth/guards";
import { adoptStarter } from "@/lib/server/services/drafts/adopt-starter";
import { listPastRequests } from "@/lib/server/services/drafts/past-requests";
import { openDraft } from "@/lib/server/services/drafts/read-draft";
import { listDraftRevisions, readDraftRevision } from "@/lib/server/services/drafts/read-revisions";
import { keepConflictingEdits, saveDraft } from "@/lib/server/services/drafts/save-draft";
import { publishPolicy } from "@/lib/server/services/policy/publish-policy";
import { readVersion } from "@/lib/server/services/policy/read-version";

export const openDraftAction = guardAction<void, OpenedDraft>("policy.write", ({ gate, actor }) =>
  openDraft(gate, actor),
);

export const saveDraftAction = guardAction("policy.write", ({ gate, actor }, input: SaveInput) =>
  saveDraft(gate, actor, input),
);

export const keepConflictingAction = guardAction("policy.write", ({ gate, actor }, input: ConflictingEdits) =>
  keepConflictingEdits(gate, actor, input),
);

export const listDraftRevisionsAction = guardAction<void, DraftRevision[]>("policy.write", ({ gate, actor }) =>
  listDraftRevisions(gate, actor),
);

export const readDraftRevisionAction = guardAction("policy.write", ({ gate, actor }, input: { id: number }) =>
  readDraftRevision(gate, actor, input),
);

export const readSourceAction = guardAction(
  "policy.write",
  async ({ gate, actor }, input: { version: number }) => (await readVersion(gate, actor, input)).source,
);

export const listPastAction = guardAction("policy.write", ({ gate, actor }, input: { capability?: string }) =>
  listPastRequests(gate, actor, input),
);

export const publishAction = guardAction(
  "policy.write",
  async ({ gate, actor }, input: DraftText & { note: string; acceptFindings: boolean }) => {
    const { source, baseVersion, note, acceptFindings } = input;
    const result = await publishPolicy(gate, actor, {
      file: { name: "policy.yml", text: source },
      baseVersion,
      note,
      acceptFindings,
    });
    return result.status === "waiting" ? `/policy/changes/${result.changeId}` : `/policy?published=${result.version}`;
  },
);

export const adoptStarterAction = guardAction(
  "policy.write",
  async ({ gate, actor }, form: FormData): Promise<void> => {
    const id = textOf(form, "starter");
    const { isDraft } = await adoptStarter(gate, actor, { id });
    redirect(isDraft ? "/policy/edit" : `/policy/edit?starter=${id}`);
  },
);
