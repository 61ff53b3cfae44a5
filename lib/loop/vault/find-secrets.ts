// Secrets that their form or their place in a sentence gives away.
import { SECRET_FORMS } from "@/lib/approval/secrets";
import { valueAt } from "./find-named";
import { isNoPlainWord, kindNamed } from "./names";
import { nextIndex, spanAt, spansOf } from "./spans";
import type { Span } from "./types";

const FORMS = new RegExp(SECRET_FORMS.join("|"), "gi");
/** 16, 32 or 64 bytes in Base64, as WireGuard, TSIG and cloud keys are. A private one looks like a public one. */
const BASE64_KEY = /(?<=^|[^\w+/\\]|\\[nrt])(?:[a-z\d+/]{43}=|(?:[a-z\d+/]{22}|[a-z\d+/]{86})==)(?![\w+/=])/gi;
const KEY_IN_URL =
  /(?<=[?&]key=)[\w-]{16,}|(?<=hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]{16,}/g;
const PEM_START = /-----BEGIN [A-Z\d ]{1,40}-----/g;
const PEM_END = /(?<=-----END [A-Z\d ]{1,40}-----)/g;
const PEM_LINE = /(?<!\\)[a-z\d+/=]{32,80}/gi;
/** A colon and digits before a slash are a port. A password may hold an `@`, so the last one counts. */
const URL_CREDENTIALS = /:\/\/([^\s:/"]{0,200}):(?!\d{1,5}[/?#",])([^\s"@]{1,200}(?:@[^\s"@/?#,]{0,200}){0,4})@/g;
/** A user name this long is a key. */
const LONG_USER = 16;
const FLAG = /(?<![\w-])--([a-z][\w-]{1,40}) +(?!-)/gi;
const USER_FLAG = /(?<![\w-])(?:-u|--user) ["']?[\w.@-]{1,100}:(?!\d{1,5}\s)/g;
const PROSE =
  /\b(?:password|passphrase|passcode|secret|token|api key|pin|psk(?:secret)?|community|pre-shared-key|key-string|(?:isakmp|-server) key)(?: (?:is:?|was:?|to|of|enc|\d))?[ \t]{1,40}(?=\S)/gi;
/** As in `password VARCHAR(255)`, whose closing parenthesis is no part of the word. */
const SQL_TYPE = /^(?:n?(?:var)?char2?|(?:var)?binary)\(\d{1,4}$/i;

export function findSecrets(text: string): Span[] {
  const spans = findPemBlocks(text);
  for (const match of text.matchAll(FORMS)) {
    const kept = match.slice(1).find(Boolean)?.length ?? 0;
    spans.push(spanAt(match.index + kept, match[0].length - kept, "SECRET"));
  }
  for (const { 1: user = "", 2: password = "", index } of text.matchAll(URL_CREDENTIALS)) {
    const start = index + "://".length;
    if (user.length >= LONG_USER) spans.push(spanAt(start, user.length, "SECRET"));
    spans.push(spanAt(start + user.length + 1, password.length, "SECRET"));
  }
  return spans.concat(
    spansOf(text, BASE64_KEY, "SECRET"),
    spansOf(text, KEY_IN_URL, "SECRET"),
    valuesAfter(text, FLAG, (_, lead) => kindNamed(lead[1]!) === "SECRET"),
    valuesAfter(text, USER_FLAG, () => true),
    // "The password is wrong" names no secret, so a plain word must be in quotes to count.
    valuesAfter(
      text,
      PROSE,
      ({ start, end }) => /["'`]/.test(text[start - 1]!) || isSecretWord(text.slice(start, end)),
    ),
  );
}

function isSecretWord(word: string): boolean {
  return isNoPlainWord(word) && !SQL_TYPE.test(word);
}

function valuesAfter(text: string, lead: RegExp, isSecret: (value: Span, lead: RegExpExecArray) => boolean): Span[] {
  const spans: Span[] = [];
  lead.lastIndex = 0;
  for (let match; (match = lead.exec(text));) {
    const value = valueAt(text, lead.lastIndex);
    if (value.end === value.start || !isSecret(value, match)) continue;
    spans.push(value);
    lead.lastIndex = value.end;
  }
  return spans;
}

/** A block that is cut off is hidden to the end of the text. Its lines are held too, as an error may quote one. */
function findPemBlocks(text: string): Span[] {
  const spans: Span[] = [];
  for (let start = nextIndex(text, PEM_START, 0); start < text.length;) {
    const end = nextIndex(text, PEM_END, start + 1);
    spans.push({ start, end, kind: "SECRET" });
    for (const line of spansOf(text.slice(start, end), PEM_LINE, "SECRET")) {
      spans.push({ ...line, start: start + line.start, end: start + line.end });
    }
    start = nextIndex(text, PEM_START, end);
  }
  return spans;
}
