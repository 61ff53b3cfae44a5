"use client";

import clsx from "clsx";
import { useMemo, type ReactNode } from "react";
import type { Json, JsonObject } from "@/lib/json/value";
import { counted } from "@/lib/policy/text";
import { Remainder, useAllowance } from "./allowance";
import { MarkedText } from "./marked-text";
import { childrenOf, rowsOf, type Row } from "./reading";
import { isBlock, TextBlock } from "./text-block";

const MAX_INDENT = 6;

function typeOf(value: Json): string {
  if (value === null) return "null";
  if (typeof value === "bigint") return "number";
  return Array.isArray(value) ? "list" : typeof value;
}

function Value({ value }: { value: Json }): ReactNode {
  if (typeof value === "string" && isBlock(value)) return null;
  if (typeof value === "string") return <MarkedText text={value} quoted />;
  if (typeof value !== "object" || value === null) return <span className="text-info">{String(value)}</span>;
  const size = Array.isArray(value) ? value.length : Object.keys(value).length;
  const unit = Array.isArray(value) ? "item" : "field";
  return <span className="font-sans text-muted">{size === 0 ? "empty" : counted(size, unit)}</span>;
}

function Line({ depth, name, value }: Row): ReactNode {
  // On a phone a name needs a line of its own, but a position does not.
  const isItem = typeof name === "number";
  return (
    <div
      className={clsx(
        "grid gap-x-4 py-1 pl-(--indent) sm:grid-cols-[11rem_minmax(0,1fr)_auto] sm:pl-0",
        isItem ? "grid-cols-[auto_minmax(0,1fr)_auto]" : "grid-cols-[minmax(0,1fr)_auto]",
      )}
      style={{ ["--indent" as string]: `${Math.min(depth, MAX_INDENT) * 0.875}rem` }}
    >
      <div className={clsx("font-medium sm:pl-(--indent)", !isItem && "max-sm:col-span-2")}>
        {depth > MAX_INDENT && <span className="font-sans text-xs text-muted">level {depth + 1} </span>}
        {isItem ? (
          <span className="text-muted">[{name}]</span>
        ) : (
          <MarkedText text={name} quoted={!/^[\w.-]+$/.test(name)} />
        )}
      </div>
      <div>
        <Value value={value} />
      </div>
      <div className="font-sans text-xs/5 text-muted">{typeOf(value)}</div>
      {typeof value === "string" && isBlock(value) && <TextBlock text={value} />}
    </div>
  );
}

/** Each member has its own allowance, so that a huge one cannot push the others out of sight. */
function Member({ name, value }: Omit<Row, "depth">): ReactNode {
  const rows = useMemo(() => rowsOf(value, 1), [value]);
  const [shown, showMore] = useAllowance(20);
  return (
    <li className="px-4 py-1.5">
      <Line depth={0} name={name} value={value} />
      {rows.slice(0, shown).map((row, position) => (
        <Line key={position} {...row} />
      ))}
      <Remainder count={rows.length - shown} unit="values" onShow={showMore} />
    </li>
  );
}

/** An object's members with their types, so that `"22"` cannot be taken for `22`. Goes in a flush `Card`. */
export function ValueTable({ label, object }: { label: string; object: JsonObject }): ReactNode {
  const members = useMemo(() => childrenOf(object), [object]);
  const [shown, showMore] = useAllowance(50);
  if (members.length === 0) return <p className="px-4 py-3 text-muted">None.</p>;
  return (
    <ul aria-label={label} className="divide-y font-mono text-code">
      {members.slice(0, shown).map(([name, value], position) => (
        <Member key={position} name={name} value={value} />
      ))}
      {members.length > shown && (
        <li className="px-4">
          <Remainder count={members.length - shown} unit="fields" onShow={showMore} />
        </li>
      )}
    </ul>
  );
}
