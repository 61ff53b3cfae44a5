import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { FailureNotice } from "@/components/ui/notice";
import { Progress } from "@/components/ui/progress";
import type { SearchEvent } from "@/lib/contracts/audit";
import { counted } from "@/lib/policy/text";
import { EntryTable } from "./entry-table";
import { useEntries } from "./use-entries";
import type { Job } from "./use-job";
import { useWitness } from "./use-witness";
import { Verification } from "./verification";

function Matches({ found }: { found: SearchEvent }): ReactNode {
  const witness = useWitness(found.checkpoint);
  const entries = useEntries(found.entries, witness);
  return (
    <>
      <Verification witness={witness} entries={entries} faults={[]} />
      <Card flush>
        <EntryTable label="Log entries" entries={entries} />
      </Card>
    </>
  );
}

function describeSearch(found: SearchEvent | undefined, isRunning: boolean): string {
  const { entries = [], searched = 0, unreadable = 0, next } = found ?? {};
  const tally = `${counted(entries.length, "match", "matches")} in ${counted(searched, "decision")}`;
  const gaps =
    unreadable > 0 ? ` ${unreadable.toLocaleString("en")} more could not be searched: erased or damaged.` : "";
  if (isRunning) return `Searching, newest first: ${tally} so far.${gaps}`;
  return `${tally}.${gaps} ${next === null ? "No older decision fits the filters." : "Older decisions have not been searched."}`;
}

interface ResultsProps {
  job: Job<SearchEvent>;
  found: SearchEvent | undefined;
  onMore(before: number): void;
  onClear(): void;
}

export function SearchResults({ job: { state, cancel }, found, onMore, onClear }: ResultsProps): ReactNode {
  const isRunning = state === "running";
  const next = found?.next;
  return (
    <>
      {typeof state === "object" && <FailureNotice failure={state} />}
      <div className="flex flex-wrap items-center gap-2">
        <p role="status" aria-busy={isRunning} data-testid="search-status" className="grow basis-60">
          {describeSearch(found, isRunning)}
        </p>
        {isRunning && <Button onClick={cancel}>Cancel</Button>}
        {!isRunning && typeof next === "number" && <Button onClick={() => onMore(next)}>Search older</Button>}
        <Button variant="ghost" onClick={onClear}>
          Back to the list
        </Button>
        {isRunning && <Progress label="Search" value={found?.done ?? 0} max={found?.total ?? 0} />}
      </div>
      {found && found.entries.length > 0 && <Matches found={found} />}
    </>
  );
}
