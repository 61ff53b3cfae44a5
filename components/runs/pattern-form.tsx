"use client";

import { useDeferredValue, useMemo, useState, type ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { TextArea, TextField } from "@/components/ui/fields";
import { Form, SubmitButton } from "@/components/ui/form";
import type { Action } from "@/lib/contracts/action";
import { patternFault, SlowPatternError } from "@/lib/loop/vault/patterns";
import { kindOf, splitAtTokens } from "@/lib/loop/vault/tokens";
import type { VaultPattern } from "@/lib/loop/vault/types";
import { Vault } from "@/lib/loop/vault/vault";
import type { Part } from "./lines";
import { Parts } from "./parts";

const MAX_SAMPLE_LENGTH = 5000;
const EMPTY: VaultPattern = { name: "", pattern: "" };

interface Trial {
  fault?: string | undefined;
  parts: Part[];
  /** Of the new pattern. Undefined while there is none to try. */
  matches?: number;
}

/** The vault itself runs here, with the added patterns too, so this is what a model would get. */
function tryPattern(added: readonly VaultPattern[], typed: VaultPattern, sample: string): Trial {
  const draft = { ...typed, name: typed.name || "NAME" };
  const fault = draft.pattern ? patternFault(draft) : undefined;
  const isUsable = draft.pattern !== "" && !fault;
  const patterns = isUsable ? [...added.filter(({ name }) => name !== draft.name), draft] : [...added];
  const vault = new Vault({ patterns }, () => performance.now());
  let seen: string;
  try {
    seen = vault.hideText(sample);
  } catch (error) {
    if (error instanceof SlowPatternError) return { fault: error.message, parts: [] };
    throw error;
  }
  const issued = vault.snapshot().entries.map(({ token }) => token);
  const own = issued.filter((token) => kindOf(token) === draft.name);
  return {
    fault,
    parts: splitAtTokens(seen, (word) => issued.includes(word)),
    ...(isUsable && { matches: own.length }),
  };
}

export function PatternForm({ added, add }: { added: readonly VaultPattern[]; add: Action<FormData> }): ReactNode {
  const [typed, setTyped] = useState(EMPTY);
  const [sample, setSample] = useState("");
  const [tried, text] = [useDeferredValue(typed), useDeferredValue(sample)];
  const { fault, parts, matches } = useMemo(() => tryPattern(added, tried, text), [added, tried, text]);
  const field = { mono: true, required: true, autoComplete: "off", spellCheck: false };
  return (
    <Card title="Add a pattern" description="It applies to runs that start from now on">
      <Form action={add} onSuccess={() => setTyped(EMPTY)}>
        <div className="grid gap-4 sm:grid-cols-[14rem_minmax(0,1fr)]">
          <TextField
            {...field}
            label="Name"
            name="name"
            placeholder="TICKET"
            hint={`Gives ${typed.name || "TICKET"}_1, and so on.`}
            className="wrap-anywhere"
            value={typed.name}
            onChange={({ target }) => setTyped({ ...typed, name: target.value.toUpperCase() })}
          />
          <TextField
            {...field}
            label="Pattern"
            name="pattern"
            placeholder="INC-\d{6}"
            hint="A regular expression in RE2 syntax."
            value={typed.pattern}
            onChange={({ target }) => setTyped({ ...typed, pattern: target.value })}
          />
        </div>
        <div className="grid gap-4 md:grid-cols-2">
          <TextArea
            label="Sample text"
            rows={4}
            maxLength={MAX_SAMPLE_LENGTH}
            hint={`Up to ${MAX_SAMPLE_LENGTH.toLocaleString("en")} characters. It stays in this browser.`}
            value={sample}
            onChange={({ target }) => setSample(target.value)}
          />
          <div role="group" aria-label="What a model would see" className="flex min-w-0 flex-col gap-1.5">
            <p className="text-code font-medium">What a model would see</p>
            <p className="min-h-16 grow rounded-md border bg-canvas px-2.5 py-1.5">
              <Parts parts={parts} />
            </p>
            <p role="status" className={`min-h-4 text-xs wrap-anywhere ${fault ? "text-danger" : "text-muted"}`}>
              {fault ??
                (text &&
                  matches !== undefined &&
                  `The pattern hides ${matches} ${matches === 1 ? "value" : "values"}.`)}
            </p>
          </div>
        </div>
        <SubmitButton className="self-start">Add pattern</SubmitButton>
      </Form>
    </Card>
  );
}
