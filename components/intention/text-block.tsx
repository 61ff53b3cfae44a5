import clsx from "clsx";
import { useMemo, type ReactNode } from "react";
import { MarkedText } from "./marked-text";

const INLINE_UP_TO = 80;
const MAX_COLOURED_LENGTH = 20_000;
const HUNK = /^@@ -\d[\d,]* \+\d[\d,]* @@/m;
const COLOURS: Record<string, string> = { "+": "bg-good-soft", "-": "bg-danger-soft", "@": "bg-info-soft" };

/** A command, a query or a document, which needs the full width. */
export function isBlock(text: string): boolean {
  return text.length > INLINE_UP_TO || text.includes("\n");
}

/** A unified diff cut into runs of added, removed and other lines. Together they are the whole text. */
function runsOf(text: string): { colour: string | undefined; text: string }[] {
  if (text.length > MAX_COLOURED_LENGTH || !HUNK.test(text)) return [{ colour: undefined, text }];
  const runs: ReturnType<typeof runsOf> = [];
  for (const line of text.split(/(?<=\n)/)) {
    const colour = COLOURS[line[0]!];
    const last = runs.at(-1);
    if (last && last.colour === colour) last.text += line;
    else runs.push({ colour, text: line });
  }
  return runs;
}

/** It wraps and never scrolls, so that nothing can lie out of sight. */
export function TextBlock({ text }: { text: string }): ReactNode {
  const runs = useMemo(() => runsOf(text), [text]);
  return (
    <div className="col-span-full my-1 overflow-clip rounded-md border bg-canvas py-2">
      {runs.map((run, position) => (
        <div key={position} className={clsx("px-3", run.colour)}>
          <MarkedText text={run.text} />
        </div>
      ))}
    </div>
  );
}
