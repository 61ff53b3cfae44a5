export const TONE_CLASSES = {
  neutral: "border-line bg-sunken text-muted",
  accent: "border-accent/20 bg-accent-soft text-accent",
  info: "border-info/20 bg-info-soft text-info",
  good: "border-good/20 bg-good-soft text-good",
  caution: "border-caution/25 bg-caution-soft text-caution",
  danger: "border-danger/20 bg-danger-soft text-danger",
} as const;

export type Tone = keyof typeof TONE_CLASSES;
