import { ChevronDown, ChevronUp } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { CONFIRM_KEY } from "@/components/ui/confirm-key";
import { Shortcuts } from "./shortcuts";

/** Addresses, with the queue's filter. */
export interface Neighbours {
  queue: string;
  previous: string | null;
  next: string | null;
}

interface NavigationProps extends Neighbours {
  leave: (address: string) => void;
  focusOn: (verdict: "approve" | "reject") => void;
}

/** The page never moves on by itself, so a click or a key meant for one request cannot reach the next. */
export function ReviewNavigation({ queue, previous, next, leave, focusOn }: NavigationProps): ReactNode {
  const goTo = (address: string | null) => (): void => void (address && leave(address));
  return (
    <>
      <Shortcuts
        shortcuts={[
          { key: "j", does: "Next request, or the queue if there is none", run: goTo(next ?? queue) },
          { key: "k", does: "Previous request", run: goTo(previous) },
          { key: "u", does: "Back to the queue", run: goTo(queue) },
          { key: "a", does: "Go to Approve, or first to Reveal", run: () => focusOn("approve") },
          { key: CONFIRM_KEY, does: "Press Approve, once it has the focus. Enter and Space do not" },
          { key: "r", does: "Write why you reject", run: () => focusOn("reject") },
          { key: "Ctrl+Enter", does: "Reject with what you wrote" },
          { key: "Esc", does: "Leave the field" },
        ]}
      />
      <Button aria-label="Previous request" disabled={!previous} onClick={goTo(previous)}>
        <ChevronUp />
      </Button>
      <Button aria-label="Next request" disabled={!next} onClick={goTo(next)}>
        <ChevronDown />
      </Button>
    </>
  );
}
