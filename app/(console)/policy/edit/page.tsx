import type { Metadata } from "next";
import type { ReactNode } from "react";
import { orNotFound } from "@/app/or-not-found";
import { Editor } from "@/components/policy/editor/editor";
import { STARTERS } from "@/lib/policy/starters";
import { requirePage } from "@/lib/server/auth/guards";
import { needsSecondAdmin } from "@/lib/server/services/changes/rule";
import { openDraft } from "@/lib/server/services/drafts/read-draft";
import { readVocabulary } from "@/lib/server/services/drafts/vocabulary";
import { ruleHits } from "@/lib/server/services/hits/rule-hits";
import { readVersion } from "@/lib/server/services/policy/read-version";
import {
  keepConflictingAction,
  listDraftRevisionsAction,
  listPastAction,
  openDraftAction,
  publishAction,
  readDraftRevisionAction,
  readSourceAction,
  saveDraftAction,
} from "../actions";

export const metadata: Metadata = { title: "Edit policy" };

const actions = {
  reopen: openDraftAction,
  save: saveDraftAction,
  keepConflicting: keepConflictingAction,
  readSource: readSourceAction,
  listRevisions: listDraftRevisionsAction,
  readRevision: readDraftRevisionAction,
  listPast: listPastAction,
  publish: publishAction,
};

export default async function EditPolicyPage({
  searchParams,
}: {
  searchParams: Promise<{ version?: string; starter?: string; relax?: string }>;
}): Promise<ReactNode> {
  const { gate, actor } = await requirePage("policy.write");
  const wanted = await searchParams;
  const opened = await openDraft(gate, actor);
  const { version, source, policy } = await readVersion(gate, actor);
  const old = wanted.version
    ? await orNotFound(readVersion(gate, actor, { version: Number(wanted.version) }))
    : undefined;
  const starter = STARTERS.find(({ id }) => id === wanted.starter);
  const relaxed = wanted.relax && (await gate.policyThread.run("relaxRule", source, wanted.relax));
  return (
    <Editor
      email={actor.email}
      opened={opened}
      live={{ version, source, policy }}
      offered={
        old
          ? { name: `version ${old.version}`, source: old.source }
          : relaxed
            ? { name: `the live rules, with ${wanted.relax} warning instead of asking`, source: relaxed }
            : starter && { name: `“${starter.title}”`, source: starter.policy }
      }
      vocabulary={await readVocabulary(gate, actor)}
      hits={await ruleHits(gate, actor)}
      needsSecondAdmin={await needsSecondAdmin(gate, actor)}
      actions={actions}
    />
  );
}
