import { useEffect, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { callAction } from "@/components/ui/call-action";
import { Card } from "@/components/ui/card";
import { TextArea } from "@/components/ui/fields";
import { FailureNotice } from "@/components/ui/notice";
import { Spinner } from "@/components/ui/progress";
import { Time } from "@/components/ui/time";
import { Toast } from "@/components/ui/toast";
import type { ActionResult } from "@/lib/contracts/action";
import { REVISION_LIMITS, type DraftRevision, type DraftText } from "@/lib/contracts/drafts";
import { ROW_CLASSES } from "../rule-summary";
import { VirtualList } from "../virtual-list";
import { formatAuthors } from "./change-summary";
import { downloadPolicy } from "./download";
import type { EditorProps } from "./editor-props";
import { ReplaceDialog } from "./replace-dialog";
import type { DraftState } from "./use-draft";
import { enterView } from "./views";

type RevisionsViewProps = Pick<EditorProps, "email" | "actions"> & { draft: DraftState };

const OPERATION_LABELS: Record<DraftRevision["operation"], string> = {
  edit: "Edited",
  merge: "Merged",
  upload: "Uploaded",
  load: "Loaded from a version or a starter",
  discard: "Reset to the live rules",
  restore: "Restored",
  conflict: "Edited during a conflict",
};
const RETENTION = `The latest ${REVISION_LIMITS.count} are kept, up to ${REVISION_LIMITS.bytes / 2 ** 20} MiB in all. Each admin's latest ${REVISION_LIMITS.perAdmin} are always kept.`;

function RevisionSummary({ revision, email }: { revision: DraftRevision; email: string }): ReactNode {
  const { operation, savedBy, savedAt, baseVersion, authors } = revision;
  const otherAuthors = authors.filter((author) => author !== savedBy);
  return (
    <>
      <span className="block font-medium">
        {OPERATION_LABELS[operation]} by {savedBy}
      </span>
      <span className="block text-xs text-muted">
        <Time at={savedAt} />
        {baseVersion > 0 && ` · based on version ${baseVersion}`}
        {otherAuthors.length > 0 && ` · also has changes by ${formatAuthors(otherAuthors, email)}`}
      </span>
    </>
  );
}

/** The earlier texts of the draft. Restoring one makes the present text a revision in turn. */
export function RevisionsView({ draft, email, actions }: RevisionsViewProps): ReactNode {
  const [list, setList] = useState<ActionResult<DraftRevision[]>>();
  const [selected, setSelected] = useState<{ revision: DraftRevision; text: DraftText }>();
  const [readFailure, setReadFailure] = useState<string>();
  const { listRevisions, readRevision } = actions;
  // Each completed save may have added a revision.
  useEffect(() => {
    let isCurrent = true;
    void callAction(listRevisions, undefined).then((result) => isCurrent && setList(result));
    return () => void (isCurrent = false);
  }, [listRevisions, draft.isStored]);

  async function openRevision(revision: DraftRevision): Promise<void> {
    const result = await callAction(readRevision, { id: revision.id });
    setReadFailure(result.ok ? undefined : result.message);
    if (result.ok) setSelected({ revision, text: result.value });
  }

  if (!list) return <Spinner>Loading the revisions…</Spinner>;
  if (!list.ok) return <FailureNotice failure={list} />;
  return (
    <Card flush title="Earlier revisions of the draft" description={RETENTION}>
      {list.value.length === 0 ? (
        <p className="p-4 text-muted">None yet. A revision is kept whenever unpublished changes are replaced.</p>
      ) : (
        <VirtualList label="Revisions" items={list.value}>
          {(revision) => (
            <div className={`${ROW_CLASSES} flex-wrap items-center!`}>
              <p id={`revision-${revision.id}`} className="min-w-0 grow basis-52 wrap-anywhere">
                <RevisionSummary revision={revision} email={email} />
              </p>
              <Button
                size="small"
                aria-haspopup="dialog"
                aria-describedby={`revision-${revision.id}`}
                onClick={() => void openRevision(revision)}
              >
                View or restore
              </Button>
            </div>
          )}
        </VirtualList>
      )}
      {readFailure && <Toast tone="danger">{readFailure}</Toast>}
      {selected && (
        <ReplaceDialog
          title="Restore this revision?"
          description={<RevisionSummary revision={selected.revision} email={email} />}
          confirmLabel="Restore"
          draft={draft}
          email={email}
          source={selected.text.source}
          onClose={() => setSelected(undefined)}
          onConfirm={() => {
            draft.replace(selected.text, "restore");
            enterView("rules");
          }}
        >
          <TextArea mono readOnly label="Text of the revision" rows={10} value={selected.text.source} />
          <Button size="small" className="self-start" onClick={() => downloadPolicy(selected.text.source)}>
            Download the revision
          </Button>
        </ReplaceDialog>
      )}
    </Card>
  );
}
