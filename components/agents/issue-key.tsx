"use client";

import type { ReactNode } from "react";
import { CodeBlock } from "@/components/ui/code-block";
import { type AskingProps, ShowOnce } from "@/components/ui/show-once";
import type { IssuedKey } from "@/lib/contracts/agents";
import { IssuerNotice } from "./issuer-notice";

export const SHOWN_ONCE = "Copy it now. Only its hash is stored, so it cannot be shown again.";

type IssueKeyProps = Omit<AskingProps<IssuedKey>, "submitLabel"> & { publicUrl: string };

function firstRequest(publicUrl: string): string {
  return [
    `curl ${publicUrl}/api/v1/decisions`,
    `-H "Authorization: Bearer $COUNTERSIGN_API_KEY"`,
    `-H "Content-Type: application/json"`,
    `-d '{"capability": "NAMESPACE.TOOL", "args": {}}'`,
  ].join(" \\\n  ");
}

export function IssueKey({ publicUrl, ...asking }: IssueKeyProps): ReactNode {
  return (
    <ShowOnce
      {...asking}
      submitLabel="Create key"
      show={(issued) => ({
        title: `API key for ${issued.agent}`,
        description: SHOWN_ONCE,
        children: (
          <>
            <CodeBlock text={issued.apiKey} label="key" testId="api-key" />
            <IssuerNotice issued={issued} />
            <p className="text-muted">
              Put it in <code>COUNTERSIGN_API_KEY</code>, then try a capability from your catalog:
            </p>
            <CodeBlock text={firstRequest(publicUrl)} label="command" />
          </>
        ),
      })}
    />
  );
}
