import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import type { MergeReport } from "@/lib/policy/edit/merge-draft";
import { counted, quoted, series } from "@/lib/policy/text";
import { ChangeList } from "./change-list";
import { summarizeRuleChanges } from "./change-summary";

interface MergeLossDialogProps {
  report: MergeReport;
  theirName: string;
  onKeep: () => void;
  onAccept: () => void;
  onClose: () => void;
}

/** Asks before a merge removes something from the text on the screen, or overwrites an unpublished change in it. */
export function MergeLossDialog({ report, theirName, onKeep, onAccept, onClose }: MergeLossDialogProps): ReactNode {
  const { rules, tests } = report.lost;
  const names = series([...rules, ...tests.map((name) => `the test ${quoted(name)}`)], "and");
  return (
    <Dialog
      wide
      title="This merge removes or overwrites part of your text"
      description={`The changes from ${theirName} remove or overwrite ${names}. You can keep these as they are on your screen, and merge the rest.`}
      onClose={onClose}
    >
      <ChangeList changes={report.changes} />
      <DialogButtons>
        <div className="flex flex-wrap justify-end gap-2">
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="danger" onClick={onAccept}>
            Merge as listed
          </Button>
          <Button variant="primary" onClick={onKeep}>
            Keep mine and merge
          </Button>
        </div>
      </DialogButtons>
    </Dialog>
  );
}

/** States what a merge did. */
export function MergeResult({ report, onDismiss }: { report: MergeReport; onDismiss: () => void }): ReactNode {
  const [isListing, setListing] = useState(false);
  const { clashes, ids, changes } = report;
  const testCount = changes.removedTests.length;
  const hasRemovals = testCount > 0 || changes.rules.some(({ kind }) => kind === "removed");
  return (
    <>
      <Notice
        tone={clashes > 0 || hasRemovals ? "caution" : "good"}
        title={clashes > 0 ? `The two sides clash in ${counted(clashes, "place")}.` : "Merged."}
        action={
          <div className="flex gap-2">
            {changes.rules.length + testCount > 0 && (
              <Button size="small" aria-haspopup="dialog" onClick={() => setListing(true)}>
                List every change
              </Button>
            )}
            <Button size="small" onClick={onDismiss}>
              Dismiss
            </Button>
          </div>
        }
      >
        {ids.length > 0 && `Rules to look at: ${series(ids, "and")}. `}
        {clashes > 0 && "Between <<<<<<< and >>>>>>>, keep what should stay and delete the markers. "}
        {(clashes === 0 || changes.rules.length > 0) && summarizeRuleChanges(changes.rules)}
        {testCount > 0 &&
          ` Removed ${counted(testCount, "saved test")}: ${series(changes.removedTests.map(quoted), "and")}.`}
      </Notice>
      {isListing && (
        <Dialog wide title="What the merge changed" onClose={() => setListing(false)}>
          <ChangeList changes={changes} />
          <DialogButtons>
            <Button onClick={() => setListing(false)}>Close</Button>
          </DialogButtons>
        </Dialog>
      )}
    </>
  );
}
