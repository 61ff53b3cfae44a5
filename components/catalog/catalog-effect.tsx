"use client";

import { useState, type ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import type { Tone } from "@/components/ui/tone";
import type { CapabilityChange, CatalogChange } from "@/lib/policy/catalog-change";
import { UncheckedKeywords } from "./unchecked-keywords";

const STEP = 100;
const KINDS: Record<CapabilityChange["kind"], { word: string; tone: Tone }> = {
  added: { word: "Added", tone: "good" },
  changed: { word: "Arguments changed", tone: "info" },
  pinned: { word: "Pinned", tone: "neutral" },
  marked: { word: "own_checks changed", tone: "neutral" },
  described: { word: "Description changed", tone: "neutral" },
  removed: { word: "Removed", tone: "danger" },
};

/** How many capabilities these imports change, by kind. */
export function tally(effects: readonly CatalogChange[]): string {
  const changes = effects.flatMap((effect) => effect.changes);
  const unchanged = effects.reduce((sum, effect) => sum + effect.unchanged, 0);
  const counts = Object.entries(KINDS).flatMap(([kind, { word }]) => {
    const count = changes.filter((change) => change.kind === kind).length;
    return count > 0 ? `${word}: ${count.toLocaleString("en")}.` : [];
  });
  return [...counts, `Unchanged: ${unchanged.toLocaleString("en")}.`].join(" ");
}

/** What an import does to one namespace. Whatever a live rule would let through comes first. */
export function CatalogEffect({ effect, children }: { effect: CatalogChange; children?: ReactNode }): ReactNode {
  const [shown, setShown] = useState(STEP);
  const changes = effect.changes.toSorted(
    (left, right) => Number(!(left.openedBy ?? left.skips)) - Number(!(right.openedBy ?? right.skips)),
  );
  return (
    <Card
      flush
      title={<code>{effect.namespace}</code>}
      description={`${effect.isNew ? "A new namespace. " : ""}${tally([effect])}`}
    >
      {changes.length === 0 && <p className="p-4 text-muted">No capability changes.</p>}
      <ul className="divide-y">
        {changes.slice(0, shown).map(({ capability, kind, openedBy, skips, unchecked }) => (
          <li key={capability} className="flex flex-wrap items-center gap-x-3 gap-y-1 px-4 py-2.5">
            <Badge tone={KINDS[kind].tone}>{KINDS[kind].word}</Badge>
            <code className="min-w-0 grow text-code wrap-anywhere">{capability}</code>
            {openedBy && (
              <span className="text-xs font-medium wrap-anywhere text-caution">
                Can run without approval, by rule <code>{openedBy}</code>
              </span>
            )}
            {skips && (
              <span className="text-xs font-medium wrap-anywhere text-caution">
                Leaving out an argument avoids rule <code>{skips}</code>
              </span>
            )}
            <UncheckedKeywords pointers={unchecked} />
          </li>
        ))}
      </ul>
      {changes.length > shown && (
        <div className="border-t px-4 py-2.5">
          <Button onClick={() => setShown(shown * 4)}>
            Show more ({(changes.length - shown).toLocaleString("en")} left)
          </Button>
        </div>
      )}
      {children}
    </Card>
  );
}
