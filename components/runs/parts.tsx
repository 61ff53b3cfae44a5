import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import type { Part } from "./lines";

const HIGHLIGHT = "rounded-sm bg-accent-soft box-decoration-clone px-0.5 font-mono text-code font-medium text-accent";

/** Untrusted text with its tokens, or the values that they stand for, highlighted. */
export function Parts({ parts, isRevealed }: { parts: readonly Part[]; isRevealed?: boolean }): ReactNode {
  return parts.map(({ text, token, masked }, position) => {
    const shown = <MarkedText key={position} text={isRevealed ? text : (masked ?? text)} />;
    if (!token) return shown;
    return (
      <mark key={position} data-token={token} title={token === text ? undefined : token} className={HIGHLIGHT}>
        {shown}
      </mark>
    );
  });
}
