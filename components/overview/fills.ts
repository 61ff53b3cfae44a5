import type { Tone } from "@/components/ui/tone";

export const FILLS: Record<Tone, string> = {
  neutral: "bg-muted",
  accent: "bg-accent",
  good: "bg-good",
  caution: "bg-caution",
  info: "bg-info",
  danger: "bg-danger",
};
