/** What the person typed, trimmed. A field left empty is the empty string. */
export type Given = Record<"key" | "since" | "digest" | "signature", string>;

export interface Finding {
  tone: "good" | "caution" | "danger";
  /** The first is the verdict. */
  lines: string[];
}

export type OnProgress = (done: number, total: number) => Promise<void>;
