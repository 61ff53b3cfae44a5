// Finds what looks like a secret, by the name that it goes under or by its form. Every pattern runs in linear time.
import { isJsonObject, type Json } from "@/lib/json/value";

export const MASK = "••••••••";

const SECRET_WORD =
  "pass(?:word|wd|phrase|code)|secret|(?<!(?:page|next|sync|continuation|cursor)[_-]?)token|(?:api|access|private|secret|signing)[_-]?key";
export const SECRET_NAME = new RegExp(
  `(?:${SECRET_WORD}|passwords|secrets|authorization|credentials?|cookie|(?<![a-z])(?:pin|otp|cvv|pwd))$`,
  "i",
);

/** Secrets that their form gives away. Each expression captures the text to keep, if any, and then matches the secret. */
export const SECRET_FORMS = [
  String.raw`(\b(?:Bearer|Basic) )(?=[\w.~+/-]{0,60}[\d=])[\w.~+/=-]{12,}`,
  String.raw`(\b(?:PASSWORD|IDENTIFIED BY) ')[^'\n]{1,200}(?=')`,
  String.raw`(?<![\w-])(?:[sr]k[-_](?=[\w-]{0,40}\d)|gh[pousr]_|github_pat_|glpat-|xox[abpsr]-|cs_|npm_(?=[a-z]{0,30}\d))[\w-]{20,}`,
  String.raw`\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`,
  String.raw`(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`,
];

const SECRET_IN_TEXT = new RegExp(
  [
    String.raw`(-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----\s?)[\w+/=\s]+`,
    String.raw`(://[^\s:/@]{0,100}:)[^\s/@]{1,200}(?=@)`,
    String.raw`((?:${SECRET_WORD})(?:["']? ?[=:] ?["']|=))[^\s"'&;|$\x60]{4,}`,
    String.raw`(--(?:${SECRET_WORD}) )[^\s"'&;|$\x60]{4,}`,
    ...SECRET_FORMS,
  ].join("|"),
  "gi",
);

interface Masked<Value> {
  value: Value;
  /** How many things were masked. */
  count: number;
}

/** A copy with each secret replaced by `MASK`. Names and structure are kept. */
export function maskSecrets<Value extends Json>(original: Value): Masked<Value> {
  let count = 0;
  const hide = (kept = ""): string => (count++, kept + MASK);
  function mask(value: Json, isSecret: boolean): Json {
    if (Array.isArray(value)) return value.map((item) => mask(item, isSecret));
    if (isJsonObject(value)) {
      const members = Object.entries(value).map(([name, item]) => [
        name,
        mask(item, isSecret || SECRET_NAME.test(name)),
      ]);
      return Object.fromEntries(members);
    }
    if (
      isSecret &&
      (typeof value === "number" || typeof value === "bigint" || (typeof value === "string" && value !== ""))
    )
      return hide();
    if (typeof value !== "string") return value;
    return value.replace(SECRET_IN_TEXT, (_, ...groups: (string | undefined)[]) =>
      hide(groups.slice(0, -2).find(Boolean)),
    );
  }
  return { value: mask(original, false) as Value, count };
}
