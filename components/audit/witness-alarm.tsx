import { ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { recall, type Witness } from "./use-witness";
import type { Alarm, Memory, Verdict } from "./witness";

const TITLES: Record<Alarm, string> = {
  unknown_key: "The log is signed by a key that this browser does not know",
  bad_signature: "The checkpoint’s signature does not verify",
  rolled_back: "The log has been rolled back",
  rewritten: "The log has been rewritten",
  unproved: "The log could not be compared with what this browser saw before",
};

interface TrustProps {
  memory: Memory;
  label: string;
  warning: string;
  trust: Witness["trust"];
}

export function TrustButton({ memory, label, warning, trust }: TrustProps): ReactNode {
  return (
    <FormDialog
      trigger={{ size: "small", className: "print:hidden", children: `${label}…` }}
      title={`${label}?`}
      description={warning}
      submitLabel={label}
      action={async () => ({ ok: true, value: trust({ ...memory, isConfirmed: true }) })}
    >
      <p>
        Compare this key with one that you got some other way, such as from <code>countersign key show</code> on the
        server.
      </p>
      <CodeBlock text={memory.key} label="key" />
    </FormDialog>
  );
}

interface AlarmProps {
  verdict: Extract<Verdict, { alarm: Alarm }>;
  witness: Witness;
}

export function WitnessAlarm({ verdict: { alarm, message, offered }, witness }: AlarmProps): ReactNode {
  const remembered = recall();
  const isKey = alarm === "unknown_key";
  const action = offered ? (
    <TrustButton
      memory={offered}
      label={isKey ? "Trust this key" : "Accept this history"}
      warning="This browser will forget the key and the checkpoint that it holds now. They are your evidence of the change, so copy the checkpoint first."
      trust={witness.trust}
    />
  ) : (
    <Button size="small" onClick={witness.retry}>
      Check again
    </Button>
  );
  return (
    <Notice tone="danger" icon={ShieldAlert} title={TITLES[alarm]} action={action}>
      <p>{message} Do not rely on this page until you know why.</p>
      {remembered && (
        <details className="mt-1.5">
          <summary className="font-medium">The key and checkpoint that this browser remembers</summary>
          <div className="mt-2 flex flex-col gap-2">
            <CodeBlock text={remembered.key} label="remembered key" />
            <CodeBlock text={remembered.checkpoint} label="remembered checkpoint" />
          </div>
        </details>
      )}
    </Notice>
  );
}
