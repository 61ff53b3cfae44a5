// Host names and email addresses.
import { parse } from "tldts";
import { isMemberExpression } from "./source-code";
import { spanAt, spansOf } from "./spans";
import type { Span } from "./types";

/** Latin, Greek and Cyrillic. Scripts that are written without spaces would draw whole sentences into a name. */
const LETTER = String.raw`a-zA-Z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0300-\u052f\u1e00-\u1eff`;
const LABEL = String.raw`[${LETTER}\d_][${LETTER}\d_-]*`;
const DOT = /\.|\[\.\]/;
const NAME = new RegExp(String.raw`${LABEL}(?:(?:${DOT.source})${LABEL}){0,126}`, "g");
const MAILBOX = new RegExp(String.raw`[${LETTER}\d_](?:[${LETTER}\d_.+-]|(?<=[a-zA-Z])'(?=[a-zA-Z])){0,63}$`);
const STARTS_WITH_LETTER = new RegExp(`^[${LETTER}]`);
/** What follows the `@` of a package or an image. */
const RELEASE = /^(?:latest|next|main|master|sha\d+|v\d+)$/;
const CLOUD_HOST = /\b(?:ip|ec2)(?:-\d{1,3}){4}\b/g;

/** Places where even a name without a dot is a host: a share, a syslog line, a device's settings, a failed look-up. */
const PLACED_HOSTS = [
  /(?<=(?<![^\s"'=(])\\{2,4})[a-z][\w-]{2,62}(?=\\)/gi,
  /(?<=[A-Z][a-z]{2} {1,2}\d\d? \d\d:\d\d:\d\d )(?!localhost |[A-Z]+ )[a-zA-Z][\w-]{1,62}(?= [\w./%-]{1,48}(?:\[\d+\])?: )/g,
  /(?<=^hostname )[a-z][\w-]{1,62}$/gim,
  /(?<=ENOTFOUND |EAI_AGAIN |not resolve host(?::|name) |tcp: lookup )(?!localhost\b)[a-zA-Z][\w-]{1,62}(?![\w-]|\.\w)/g,
];

const words = (list: string): Set<string> => new Set(list.split(" "));
/** These end a host name even in the middle of a longer name, such as `example.com.conf`. */
const SURE_SUFFIXES = words("com net org edu gov io local lan internal corp localdomain intranet");
const PRIVATE_SUFFIXES = words("home intra private test example invalid localhost svc consul lab lcl loc priv mgmt");
/** Top-level domains that far more often end the name of a file, a field or a capability. */
const DOUBTFUL_SUFFIXES = words(
  "sh py md rs so tf mk zip mov pub java map target name id email data date total group read search show ping run open save new call select",
);

export function findHosts(text: string): Span[] {
  const spans = spansOf(text, CLOUD_HOST, "HOSTNAME");
  for (const { 0: name, index } of text.matchAll(NAME)) {
    const before = text.slice(Math.max(0, index - 3), index);
    const at = before.endsWith("@") ? index - 1 : undefined;
    const mailbox = at === undefined ? undefined : MAILBOX.exec(text.slice(Math.max(0, at - 64), at))?.[0];
    // A short word before a URL's `@` is a user. A long one may be a key, and is hidden whole.
    const isUser = text[index + name.length] === "@" && name.length < 32;
    const isInHostPosition = (before === "://" && !isUser) || (mailbox !== undefined && !RELEASE.test(name));
    if (!isInHostPosition && !name.includes(".")) continue;
    const isCode =
      !isInHostPosition && isMemberExpression(name, text.slice(index + name.length, index + name.length + 12));
    const length =
      isInHostPosition && canBeHost(name) ? name.length : hostLength(name, /[^/]\/$|^\/$/.test(before), isCode);
    if (length === 0) continue;
    if (mailbox) spans.push({ start: at! - mailbox.length, end: index + length, kind: "EMAIL" });
    if (!mailbox || name.includes(".")) spans.push(spanAt(index, length, "HOSTNAME"));
  }
  return spans;
}

export function findPlacedHosts(text: string): Span[] {
  return PLACED_HOSTS.flatMap((place) => spansOf(text, place, "HOSTNAME"));
}

/** For text that stands where a host is expected. */
export function canBeHost(name: string): boolean {
  return name !== "localhost" && STARTS_WITH_LETTER.test(name.slice(name.lastIndexOf(".") + 1).replace("]", ""));
}

/** How much of a dotted name, from its start, is a host name. With `isCode`, only `SURE_SUFFIXES` count. */
function hostLength(name: string, isInPath: boolean, isCode: boolean): number {
  const labels = name.split(DOT);
  const last = labels.findLastIndex((label) => !/^\d+$/.test(label));
  let end = name.length;
  for (let position = labels.length - 1; position > 0; position--) {
    const label = labels[position]!;
    const start = name.lastIndexOf(label, end - label.length);
    // `self.local_hostname` is a member, and `db.local_backup` a file that is named after a host.
    const stem = label.split(isCode ? "-" : /[_-]/, 1)[0]!;
    if (SURE_SUFFIXES.has(stem.toLowerCase())) return start + stem.length;
    if (position === last && !isCode && isSuffix(label.toLowerCase(), position === 1 || isInPath))
      return start + label.length;
    end = start - 1;
  }
  return 0;
}

function isSuffix(label: string, mayBeFile: boolean): boolean {
  if (DOUBTFUL_SUFFIXES.has(label)) return !mayBeFile;
  return PRIVATE_SUFFIXES.has(label) || parse(`a.b.${label}`, { extractHostname: false }).isIcann === true;
}
