import { useMemo, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { Spinner } from "@/components/ui/progress";
import { useTask } from "../worker/use-task";
import { ChangeList } from "./change-list";
import { formatAuthors } from "./change-summary";
import { isSaving, type DraftState } from "./use-draft";

interface ReplaceDialogProps {
  title: string;
  description?: ReactNode;
  confirmLabel: string;
  draft: DraftState;
  /** The signed-in admin. */
  email: string;
  /** The text that is to replace the draft's. */
  source: string;
  onConfirm: () => void;
  onClose: () => void;
  children?: ReactNode;
}

/** The admins whose unpublished changes are in the text on the screen. `email` is the signed-in admin's. */
export function listAffectedAuthors(draft: DraftState, email: string): string[] {
  // During a conflict, the other admins' changes are in the shared draft, which is not replaced.
  if (draft.conflict) return [email];
  return draft.isStored ? draft.authors : [...new Set([...draft.authors, email])];
}

/** Asks before the draft's whole text is replaced. It names whose changes go, and lists the rules that differ. */
export function ReplaceDialog(props: ReplaceDialogProps): ReactNode {
  const { title, description, confirmLabel, draft, email, source, onConfirm, onClose, children } = props;
  const authors = listAffectedAuthors(draft, email);
  const texts = useMemo(() => ({ before: draft.source, after: source }), [draft.source, source]);
  const { output: changes, error, isCurrent } = useTask("compareTexts", texts);
  return (
    <Dialog wide title={title} description={description} onClose={onClose}>
      {authors.length > 0 && (
        <Notice tone="caution" title={`This replaces unpublished changes by ${formatAuthors(authors, email)}`}>
          {draft.failure
            ? "The latest edits are not saved. To keep them, download the draft first."
            : "The present text stays under Revisions, where any admin can restore it."}
        </Notice>
      )}
      {!isCurrent && <Spinner>Comparing the rules…</Spinner>}
      {isCurrent && changes && <ChangeList changes={changes} />}
      {isCurrent && !changes && (
        <p className="text-muted">{error ?? "One of the two texts has errors, so their rules cannot be compared."}</p>
      )}
      {children}
      <DialogButtons>
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" disabled={isSaving(draft)} onClick={onConfirm}>
          {confirmLabel}
        </Button>
      </DialogButtons>
    </Dialog>
  );
}
