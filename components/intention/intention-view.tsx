"use client";

import { Download, EyeOff } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CopyButton } from "@/components/ui/copy-button";
import { Notice } from "@/components/ui/notice";
import { saveFile } from "@/components/ui/save-file";
import { DrawnInParts, WHOLE_UP_TO } from "./allowance";
import { MarkedText } from "./marked-text";
import type { Deception } from "./marks";
import type { Intention, Reading } from "./reading";
import { ValueTable } from "./value-table";

const DECEPTIONS: Record<Deception, string> = {
  invisible: "invisible or control characters",
  "look-alike": "characters that look like others",
  whitespace: "long runs of whitespace",
};

function Readable({ intention: { args, context, rationale } }: { intention: Intention }): ReactNode {
  return (
    <>
      <Card title="Arguments" flush>
        <ValueTable label="Arguments" object={args} />
      </Card>
      {context && (
        <Card title="Context" description="Set by the code around the agent" flush>
          <ValueTable label="Context" object={context} />
        </Card>
      )}
      <Card title="Rationale" actions={<Badge tone="caution">The agent’s unverified claim</Badge>}>
        {rationale ? (
          <blockquote className="border-l-2 border-line-strong pl-3">
            <MarkedText text={rationale} />
          </blockquote>
        ) : (
          <p className="text-muted">The agent gave none.</p>
        )}
      </Card>
    </>
  );
}

interface IntentionViewProps {
  canonical: string;
  /** `readIntention(canonical)`. */
  reading: Reading;
  /** For a page that needs to know whether secrets have been revealed. */
  revealing?: [isRevealed: boolean, setRevealed: (isRevealed: boolean) => void];
}

/** The readable form and the bytes of one intention. */
export function IntentionView({ canonical, reading, revealing }: IntentionViewProps): ReactNode {
  const ownRevealing = useState(false);
  const [isRevealed, setRevealed] = revealing ?? ownRevealing;
  const { masked } = reading;
  const shown = masked && !isRevealed ? masked : { intention: reading.intention, canonical };
  const found = new Intl.ListFormat("en-GB").format(reading.deceptions.map((kind) => DECEPTIONS[kind]));
  return (
    <DrawnInParts value={canonical.length > WHOLE_UP_TO}>
      {found && (
        <Notice tone="caution" title="Read this one closely">
          It contains {found}. Each is marked where it occurs.
        </Notice>
      )}
      {canonical.length > WHOLE_UP_TO && (
        <Notice title="This intention is large">
          Long values are shown in parts, and each says how much is left. The hash covers all of it.
        </Notice>
      )}
      {masked && (
        <Notice
          tone="neutral"
          icon={EyeOff}
          title={masked.count === 1 ? "One value looks like a secret" : `${masked.count} values look like secrets`}
          action={
            <Button id="masked" size="small" className="scroll-mt-24" onClick={() => setRevealed(!isRevealed)}>
              {isRevealed ? "Mask" : "Reveal"}
            </Button>
          }
        >
          {isRevealed
            ? "Everything is shown."
            : "Masked here and in the canonical bytes. The hash covers the real values."}
        </Notice>
      )}
      {shown.intention && <Readable intention={shown.intention} />}
      <Card
        title="Canonical bytes"
        description={shown === masked ? "What the hash covers, with secrets masked" : "Exactly what the hash covers"}
        actions={
          <>
            <CopyButton text={canonical} label="Copy the canonical bytes" />
            <Button size="small" onClick={() => saveFile("intention.json", "application/json", canonical)}>
              <Download className="size-3.5" />
              Download
            </Button>
          </>
        }
        flush
      >
        <pre data-testid="canonical-intention" className="bg-canvas p-4 text-code break-all">
          <MarkedText text={shown.canonical} />
        </pre>
      </Card>
    </DrawnInParts>
  );
}
