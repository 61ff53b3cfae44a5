"use client";

import { useState, useTransition, type FormEvent, type ReactNode } from "react";
import { NoteField } from "@/components/changes/note-field";
import { Button } from "@/components/ui/button";
import { callAction } from "@/components/ui/call-action";
import { Card } from "@/components/ui/card";
import { Field, TextArea } from "@/components/ui/fields";
import { Form, SubmitButton } from "@/components/ui/form";
import { FailureNotice, Notice } from "@/components/ui/notice";
import type { Action, ActionFailure, ActionResult } from "@/lib/contracts/action";
import type { CatalogImport, CatalogPreview } from "@/lib/contracts/catalog";
import { decodeUtf8 } from "@/lib/json/strict";
import { opensAnything } from "@/lib/policy/catalog-change";
import { MAX_FILE_CHARACTERS } from "@/lib/policy/limits";
import { counted } from "@/lib/policy/text";
import { CatalogEffect, tally } from "./catalog-effect";

const EXAMPLE = `agent: firewall
capabilities:
  - name: ban_ip
    description: Blocks an address.
    required_args: [ip]`;

type Previewed = CatalogPreview & Pick<CatalogImport, "files">;
type Actions = { preview: Action<CatalogImport, CatalogPreview>; apply: Action<CatalogImport> };

const refusal = (message: string): ActionFailure => ({ ok: false, code: "invalid_catalog", message, details: [] });

async function filesOf(form: FormData): Promise<CatalogImport["files"] | ActionFailure> {
  const chosen = (form.getAll("files") as File[]).filter(({ name }) => name);
  const pasted = String(form.get("pasted"));
  if (chosen.reduce((sum, { size }) => sum + size, pasted.length) > MAX_FILE_CHARACTERS) {
    return refusal(`One import takes at most ${MAX_FILE_CHARACTERS / 2 ** 20} MiB.`);
  }
  const files = pasted.trim() ? [{ name: "pasted text", text: pasted }] : [];
  for (const file of chosen) {
    try {
      files.push({ name: file.name, text: decodeUtf8(new Uint8Array(await file.arrayBuffer())) });
    } catch (error) {
      return refusal(`Cannot read ${file.name}: ${(error as Error).message}`);
    }
  }
  return files.length > 0 ? files : refusal("Choose a file or paste one.");
}

function Confirmation({ previewed, apply }: { previewed: Previewed; apply: Actions["apply"] }): ReactNode {
  const { files, effects, waits, previewedAt } = previewed;
  if (effects.every(({ changes }) => changes.length === 0)) {
    return <Notice tone="neutral">The catalog already holds exactly this. There is nothing to import.</Notice>;
  }
  const removes = effects.some(({ changes }) => changes.some(({ kind }) => kind === "removed"));
  return (
    <>
      <Card title={`Ready to import ${counted(effects.length, "namespace")}`} description={tally(effects)}>
        <Form action={(form) => apply({ files, previewedAt, note: String(form.get("note") ?? "") })}>
          {opensAnything(effects) && (
            <Notice tone="caution" title="Live rules would let some of these run without approval">
              {waits ? "Another admin must approve this import." : "Check that you mean to allow them."}
            </Notice>
          )}
          {removes && (
            <Notice tone="caution" title="This removes capabilities">
              A file replaces its namespace whole. Requests for what it leaves out will be blocked.
            </Notice>
          )}
          {waits && <NoteField label="Note for the other admin" />}
          <SubmitButton className="self-start">{waits ? "Propose the import" : "Import"}</SubmitButton>
        </Form>
      </Card>
      {effects.map((effect) => (
        <CatalogEffect key={effect.namespace} effect={effect} />
      ))}
    </>
  );
}

/** Files or pasted text, a preview of what they change, and then the import of exactly what was previewed. */
export function ImportForm({ preview, apply }: Actions): ReactNode {
  const [result, setResult] = useState<ActionResult<Previewed>>();
  const [isPending, startPreview] = useTransition();

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    setResult(undefined);
    startPreview(async () => {
      const files = await filesOf(form);
      if (!Array.isArray(files)) return setResult(files);
      const answer = await callAction(preview, { files });
      setResult(answer.ok ? { ok: true, value: { ...answer.value, files } } : answer);
    });
  }
  return (
    <>
      <Card>
        <form onSubmit={submit} onChange={() => setResult(undefined)} className="flex flex-col gap-4">
          <Field label="Files" hint="YAML or JSON. You can choose several.">
            {(control) => (
              <input
                {...control}
                type="file"
                name="files"
                multiple
                accept=".yml,.yaml,.json"
                className="max-w-full rounded-md text-muted file:mr-3 file:h-10 file:rounded-md file:border file:border-line-strong file:bg-surface file:px-3 file:font-medium file:text-ink sm:file:h-8"
              />
            )}
          </Field>
          <TextArea mono label="Or paste a file" name="pasted" rows={6} spellCheck={false} placeholder={EXAMPLE} />
          <Button
            type="submit"
            variant={result?.ok ? "secondary" : "primary"}
            aria-busy={isPending || undefined}
            className="self-start"
          >
            Preview
          </Button>
        </form>
      </Card>
      {result &&
        (result.ok ? <Confirmation previewed={result.value} apply={apply} /> : <FailureNotice failure={result} />)}
    </>
  );
}
