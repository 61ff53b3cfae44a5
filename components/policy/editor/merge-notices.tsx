import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { Action } from "@/lib/contracts/action";
import { mergeBaseVersions } from "@/lib/policy/edit/base-version";
import type { SaveState } from "./autosave";
import { downloadPolicy } from "./download";
import { ReplaceDialog } from "./replace-dialog";
import { isSaving, type DraftState } from "./use-draft";
import { useMerge, type MergeRequest } from "./use-merge";

interface MergeNoticesProps {
  draft: DraftState;
  email: string;
  live: { version: number; source: string };
  readSource: Action<{ version: number }, string>;
  onFailure: (message: string) => void;
}

type ConflictNoticeProps = Pick<MergeNoticesProps, "draft" | "email"> & {
  conflict: NonNullable<SaveState["conflict"]>;
  onMerge: (request: MergeRequest) => void;
};

function ConflictNotice({ draft, email, conflict, onMerge }: ConflictNoticeProps): ReactNode {
  const { theirs, ancestor, ancestorBaseVersion } = conflict;
  const [isDiscarding, setDiscarding] = useState(false);

  function mergeBoth(): void {
    const baseVersion = mergeBaseVersions(ancestorBaseVersion, draft.baseVersion, theirs.baseVersion);
    onMerge({
      ancestor,
      theirs: { text: theirs.source, name: theirs.saved?.by ?? "the live rules" },
      apply: (source) => draft.settleConflict(theirs, { source, baseVersion }),
    });
  }

  return (
    <Notice tone="danger" title="Conflict: the draft changed while you were editing">
      {theirs.saved ? (
        <>
          {theirs.saved.by} saved it at <Time at={theirs.saved.at} />.
        </>
      ) : (
        "It was published or discarded."
      )}{" "}
      Your edits are kept until you choose.
      <div className="mt-2 flex flex-wrap gap-2">
        <Button variant="primary" disabled={isSaving(draft)} onClick={mergeBoth}>
          Merge both
        </Button>
        <Button onClick={() => downloadPolicy(draft.source)}>Download mine</Button>
        <Button onClick={() => setDiscarding(true)}>Discard mine</Button>
      </div>
      {isDiscarding && (
        <ReplaceDialog
          title="Discard your edits?"
          description="You continue from the saved draft."
          confirmLabel="Discard my edits"
          draft={draft}
          email={email}
          source={theirs.source}
          onClose={() => setDiscarding(false)}
          onConfirm={() => draft.settleConflict(theirs, { source: theirs.source, baseVersion: theirs.baseVersion })}
        />
      )}
    </Notice>
  );
}

/** Says when the draft has fallen behind another admin's save or a newer version, and merges the two. */
export function MergeNotices({ draft, email, live, readSource, onFailure }: MergeNoticesProps): ReactNode {
  const { conflict, baseVersion } = draft;
  const { merge, output } = useMerge(draft, readSource, onFailure);

  function mergeLiveVersion(): void {
    void merge({
      theirs: { text: live.source, name: `version ${live.version}` },
      apply: (source) => draft.replace({ source, baseVersion: live.version }, "merge"),
    });
  }

  return (
    <>
      {conflict && (
        <ConflictNotice draft={draft} email={email} conflict={conflict} onMerge={(request) => void merge(request)} />
      )}
      {!conflict && baseVersion < live.version && (
        <Notice
          tone="caution"
          title={`This draft is based on version ${baseVersion}, but version ${live.version} is live`}
          action={<Button onClick={mergeLiveVersion}>Merge version {live.version} in</Button>}
        >
          Publishing it as it is would undo{" "}
          <Link className="link" href={`/policy/versions/${live.version}`}>
            the newer changes
          </Link>
          .
        </Notice>
      )}
      {output}
    </>
  );
}
