import type { Work } from "../work";
import { findAddresses } from "./find-addresses";
import { findHosts, findPlacedHosts } from "./find-hosts";
import { findLabelled } from "./find-labelled";
import { findNamed, namedLength } from "./find-named";
import { findSecrets } from "./find-secrets";
import type { FieldKind } from "./names";
import type { Finder } from "./patterns";
import { merged, spanAt } from "./spans";
import type { Span } from "./types";

/** Of a URL, of a terminal's colours, or of JSON. */
const ESCAPE = /%[0-7][\dA-Fa-f]|(?:\x1b|\\u001b)\[[\d;]{0,20}m|\\u00[0-7][\dA-Fa-f]/g;
const BLANKED_CREDENTIALS = /:\/\/([^\s:/"]{0,200}):\0+@/g;
const STRING_ESCAPE = /\\[\\nrt]/g;

/** Everything in one text that is to be hidden. Spans may overlap; of two equal ones, the first names the kind. */
export function* findValues(text: string, field: FieldKind, patterns: readonly Finder[]): Work<Span[]> {
  if (text === "") return [];
  const length = namedLength(text, field);
  const inField = length > 0 ? [spanAt(0, length, field!)] : [];
  const named = findNamed(text);
  yield;
  const labelled = findLabelled(text);
  yield;
  const secrets = findSecrets(text).concat(
    named.filter(({ kind }) => kind === "SECRET"),
    labelled,
  );
  const plain = plainText(text, merged(secrets));
  const added: Span[][] = [];
  for (const find of patterns) {
    yield;
    added.push(yield* find(text));
  }
  yield;
  const addresses = findAddresses(plain, field);
  yield;
  return (field === "SECRET" ? inField : []).concat(
    secrets,
    ...added,
    addresses,
    findHosts(plain),
    findPlacedHosts(text),
    named.filter(({ kind }) => kind !== "SECRET"),
    field === "SECRET" ? [] : inField,
  );
}

/** The text as the finders of addresses and hosts should read it. Positions stay as they are. */
function plainText(text: string, secrets: readonly Span[]): string {
  const pieces = secrets.map(
    ({ start, end }, at) => text.slice(secrets[at - 1]?.end, start) + "\0".repeat(end - start),
  );
  const plain = (pieces.join("") + text.slice(secrets.at(-1)?.end))
    // Or the user would be read as the host.
    .replace(BLANKED_CREDENTIALS, (whole, user: string) => `   ${user}`.padEnd(whole.length - 3) + "://")
    .replaceAll("%40", "..@")
    // Or the last letters of an escape would be read as the first of a name.
    .replace(ESCAPE, spaces);
  return /["']/.test(text) ? plain.replace(STRING_ESCAPE, spaces) : plain;
}

function spaces(text: string): string {
  return " ".repeat(text.length);
}
