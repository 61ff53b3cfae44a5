import clsx from "clsx";
import { Copy, GripVertical, Pencil, Power, PowerOff, Trash2 } from "lucide-react";
import type { KeyboardEvent, PointerEvent, ReactNode } from "react";
import type { Finding } from "@/lib/policy/analysis/finding";
import type { PlacedRule } from "../rule-search";
import { Position, ROW_CLASSES, RuleSummary, type Hits } from "../rule-summary";
import { FindingNote } from "./finding-note";
import { IconButton } from "./icon-button";
import { Remedy } from "./remedy";

export const MOVE_HINT_ID = "move-hint";

export interface RuleCommands {
  open(index: number): void;
  move(from: number, to: number): void;
  duplicate(index: number): void;
  toggle(index: number): void;
  remove(index: number): void;
}

interface RuleRowProps extends PlacedRule {
  hits: Hits;
  findings: readonly Finding[];
  /** Whether the findings' positions still hold. */
  isChecked: boolean;
  drag: "source" | "above" | "below" | undefined;
  commands: RuleCommands;
  onDragStart: (event: PointerEvent<HTMLElement>) => void;
}

const STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};
const DRAG_CLASSES = {
  source: "bg-accent-soft",
  above: "shadow-[inset_0_3px_var(--color-accent)]",
  below: "shadow-[inset_0_-3px_var(--color-accent)]",
};

export function RuleRow({
  index,
  rule,
  hits,
  findings,
  isChecked,
  drag,
  commands,
  onDragStart,
}: RuleRowProps): ReactNode {
  const { id, disabled } = rule;

  function moveByKey(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    commands.move(index, index + step);
  }

  return (
    <div className={clsx(ROW_CLASSES, "pl-1! max-md:flex-wrap", drag ? DRAG_CLASSES[drag] : "focus-within:bg-canvas")}>
      <IconButton
        icon={GripVertical}
        label={`Move ${id}`}
        data-handle={id}
        aria-describedby={MOVE_HINT_ID}
        className="-my-1.5 -mr-2 cursor-grab! touch-none sm:-my-0.5"
        onKeyDown={moveByKey}
        onPointerDown={onDragStart}
      />
      <Position index={index} />
      <div className="min-w-0 grow basis-52">
        <RuleSummary rule={rule} hits={hits} />
        {findings.map((finding, position) => (
          <div key={position} className="md:ml-37">
            <FindingNote
              finding={finding}
              action={<Remedy finding={finding} disabled={!isChecked} onMove={commands.move} />}
            />
          </div>
        ))}
      </div>
      <div className="flex justify-end max-md:-mt-2 max-md:w-full md:-my-0.5">
        <IconButton icon={Pencil} label={`Edit ${id}`} onClick={() => commands.open(index)} />
        <IconButton icon={Copy} label={`Duplicate ${id}`} onClick={() => commands.duplicate(index)} />
        <IconButton
          icon={disabled ? Power : PowerOff}
          label={`${disabled ? "Enable" : "Disable"} ${id}`}
          onClick={() => commands.toggle(index)}
        />
        <IconButton icon={Trash2} label={`Delete ${id}`} onClick={() => commands.remove(index)} />
      </div>
    </div>
  );
}
