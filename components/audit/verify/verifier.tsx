"use client";

import { type ChangeEvent, type FormEvent, type ReactNode, useState, useSyncExternalStore } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Button } from "@/components/ui/button";
import { TextArea, TextField } from "@/components/ui/fields";
import { Notice } from "@/components/ui/notice";
import { Progress } from "@/components/ui/progress";
import { recall } from "../use-witness";
import type { Chosen } from "./chosen-files";
import { DropZone } from "./drop-zone";
import type { Given } from "./finding";
import { type Status, useVerification } from "./use-verification";

const NOTHING: Given = { key: "", since: "", digest: "", signature: "" };

function Outcome({ status, onCancel }: { status: Status; onCancel(): void }): ReactNode {
  if (!status) return null;
  if ("done" in status) {
    return (
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p>
          Checked {status.done.toLocaleString("en")} of {status.total.toLocaleString("en")}…
        </p>
        <Button onClick={onCancel}>Cancel</Button>
        <Progress label="Verification" value={status.done} max={status.total} />
      </div>
    );
  }
  const [verdict, ...details] = status.lines;
  return (
    <Notice tone={status.tone} title={<MarkedText text={verdict!} />}>
      {details.map((line) => (
        <p key={line} className="mt-1">
          {line}
        </p>
      ))}
    </Notice>
  );
}

export function Verifier(): ReactNode {
  const [given, setGiven] = useState(NOTHING);
  const [chosen, setChosen] = useState<Chosen>();
  const { status, start, reset } = useVerification();
  const remembered = useSyncExternalStore(
    () => () => {},
    () => recall()?.key,
    () => undefined,
  );
  const trimmed = Object.fromEntries(Object.entries(given).map(([name, text]) => [name, text.trim()])) as Given;

  // A verdict must never stand beside inputs other than those that it was reached with.
  function set(name: keyof Given, value: string): void {
    reset();
    setGiven({ ...given, [name]: value });
  }
  const field = (
    name: keyof Given,
  ): {
    value: string;
    onChange(event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>): void;
    spellCheck: false;
    mono: true;
  } => ({
    value: given[name],
    onChange: ({ target }) => set(name, target.value),
    spellCheck: false,
    mono: true,
  });

  function choose(choice: Promise<Chosen>): void {
    choice.then(setChosen, () => setChosen(undefined));
    void start(choice, trimmed);
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (chosen) void start(chosen, trimmed);
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-4">
      <TextField
        label="Verifier key"
        hint="From the log’s owner, who prints it with “countersign key show”. For a record, 64 hex digits will do too."
        {...field("key")}
      />
      <Button size="small" className={remembered ? "self-start" : "invisible"} onClick={() => set("key", remembered!)}>
        Use the key that this browser remembers
      </Button>
      <details>
        <summary className="text-code text-muted">An earlier checkpoint, or a record’s digest and signature</summary>
        <div className="mt-3 flex flex-col gap-4">
          <TextArea
            label="Earlier checkpoint"
            rows={5}
            hint="A full bundle must extend it, which rules out a rollback."
            {...field("since")}
          />
          <TextField label="Record digest" hint="In place of the record’s .digest file." {...field("digest")} />
          <TextField label="Record signature" hint="In base64, in place of its .sig file." {...field("signature")} />
        </div>
      </details>
      <DropZone name={chosen?.name} onChosen={choose} />
      {chosen && !status && (
        <Button type="submit" variant="primary" size="large">
          Verify
        </Button>
      )}
      <div data-testid="finding" className="empty:hidden">
        <Outcome status={status} onCancel={reset} />
      </div>
    </form>
  );
}
