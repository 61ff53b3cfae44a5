import { ANY_REVIEWER } from "@/lib/approval/routing";
import type { Cause, Message, Wording } from "@/lib/contracts/notifications";

const HEADINGS: Record<Cause, string> = {
  requested: "Approval needed",
  rerouted: "Re-routed for approval",
  escalated: "Escalated for approval",
  returned: "Another approval needed",
};

/** Slack refuses a section of over 3,000 characters, and a rule may name 100 groups. */
const LISTED_GROUPS = 20;

const figure = (count: number): string => count.toLocaleString("en");
const time = (iso: string): string => `${iso.slice(0, 10)} ${iso.slice(11, 19)} UTC`;

function listed(groups: readonly string[]): string {
  const others = groups.length - LISTED_GROUPS;
  return groups.slice(0, LISTED_GROUPS).join(", ") + (others > 0 ? ` and ${others} more` : "");
}

export function wordingOf(message: Message): Wording {
  const { url } = message;
  if (message.type === "test") {
    const lines = ["Requests for approval will be announced here."];
    return { title: "Test message from Countersign", lines, linkLabel: "Open the console", url };
  }
  if (message.type === "request") {
    const { cause, agent, capability, groups, deadline } = message;
    const asked = groups.includes(ANY_REVIEWER) ? "any reviewer" : listed(groups);
    const lines = [`Agent: ${agent}`, `Asked: ${asked}`, `Expires: ${time(deadline)}`];
    return { title: `${HEADINGS[cause]}: ${capability}`, lines, linkLabel: "Review the request", url };
  }
  const { count, kinds, deadline } = message;
  const lines = kinds.map((kind) => `${figure(kind.count)} × ${kind.capability} from ${kind.agent}`);
  const others = kinds.reduce((left, kind) => left - kind.count, count);
  if (others > 0) lines.push(`and ${figure(others)} more`);
  lines.push(`The first expires: ${time(deadline)}`);
  return { title: `${figure(count)} requests need approval`, lines, linkLabel: "Open the queue", url };
}
