import type { Channel } from "@/lib/contracts/notifications";

export const CHANNEL_LABELS: Record<Channel, string> = { slack: "Slack", email: "Email", webhook: "Signed webhook" };
