import { ShieldAlert, ShieldCheck } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Notice } from "@/components/ui/notice";
import { counted } from "@/lib/policy/text";
import { CHECK_NAMES, failuresOf, isDamaged, type ReadEntry } from "./checks";
import type { Witness } from "./use-witness";
import { TrustButton, WitnessAlarm } from "./witness-alarm";

const MAX_NAMED = 5;

interface VerificationProps {
  witness: Witness;
  entries: readonly ReadEntry[];
  /** What failed besides the entries' own checks; undefined while that is still being checked. */
  faults: readonly string[] | undefined;
}

function describeDamage(entry: ReadEntry): string {
  const names = failuresOf(entry).map((name) => CHECK_NAMES[name].toLowerCase());
  return `Entry ${entry.index} failed: ${names.join(", ")}.`;
}

function Result({ witness, entries, faults }: VerificationProps): ReactNode {
  const { verdict, trust } = witness;
  const found = [...(faults ?? []), ...entries.filter(isDamaged).map(describeDamage)];
  if (found.length > 0) {
    return (
      <Notice tone="danger" icon={ShieldAlert} title="Verification failed: this is not what was logged">
        <ul>
          {found.slice(0, MAX_NAMED).map((fault) => (
            <li key={fault}>{fault}</li>
          ))}
          {found.length > MAX_NAMED && <li>And {found.length - MAX_NAMED} more, marked below.</li>}
        </ul>
      </Notice>
    );
  }
  if (verdict?.alarm) return null;
  if (!verdict || !faults) {
    return (
      <Notice tone="neutral" title="Checking in this browser…">
        Nothing on this page is verified yet.
      </Notice>
    );
  }
  const { memory, sinceSize, hasRotated } = verdict;
  const skipped = entries.filter(({ checks }) => checks?.intention.status === "skipped").length;
  const warning = "This browser took the key from the server on first sight.";
  return (
    <Notice
      tone="good"
      icon={ShieldCheck}
      title={`Verified in this browser: ${entries.length > 0 ? `${counted(entries.length, "entry", "entries")}, unaltered` : "the checkpoint"}`}
      action={!memory.isConfirmed && <TrustButton {...{ memory, warning, trust }} label="Confirm the key" />}
    >
      {sinceSize === null
        ? "This is its first look at the log; from now on it will notice a rollback or another key."
        : `The log still begins with the ${counted(sinceSize, "entry", "entries")} that it saw last.`}
      {hasRotated && " The signing key has changed, by a logged rotation that the remembered key signed."}
      {!memory.isConfirmed && " The server’s key is not confirmed."}
      {skipped > 0 && ` The text beside ${counted(skipped, "entry", "entries")} was not checked.`}
    </Notice>
  );
}

/** The page's verdict, which comes first so that a failure cannot be missed. */
export function Verification(props: VerificationProps): ReactNode {
  const { verdict } = props.witness;
  const banner = useRef<HTMLDivElement>(null);
  const hasFailed = Boolean(verdict?.alarm || props.faults?.length) || props.entries.some(isDamaged);
  // On a phone the filters alone fill the screen.
  useEffect(() => {
    if (hasFailed) banner.current?.scrollIntoView({ block: "nearest" });
  }, [hasFailed]);
  // The least height is that of the usual verdict, so that the page does not jump when it comes.
  return (
    <div ref={banner} data-testid="verification" className="grid grid-cols-1 gap-3 not-print:max-sm:min-h-42.5">
      {verdict?.alarm && <WitnessAlarm verdict={verdict} witness={props.witness} />}
      <Result {...props} />
    </div>
  );
}
