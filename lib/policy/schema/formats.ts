import { fullFormats } from "ajv-formats/dist/formats.js";
import { quoted } from "../text";
import type { Assertion } from "./assertions";

type Test = (text: string) => boolean;

/** Most formats' expressions can backtrack, so they only see short strings. */
const MAX_FORMATTED_LENGTH = 8192;
/** A `data:` URI holds a whole file. */
const MAX_URI_LENGTH = 2 * 1024 * 1024;
const NON_ASCII = /[\u00a0-\uffff]/g;

/** They describe how a value is shown or stored, and every value of the right type conforms. */
const ANNOTATION_FORMATS = ["float", "double", "password", "binary", "textarea"];
const INTEGER_FORMAT = /^(u?)int(8|16|32|64|128)?$/;

function getLibraryTest(name: keyof typeof fullFormats): Test {
  const format = fullFormats[name];
  const test = (typeof format === "object" && "validate" in format ? format.validate : format) as RegExp | Test;
  return test instanceof RegExp ? (text) => test.test(text) : test;
}

const isHostname = getLibraryTest("hostname");
const isEcmaExpression = getLibraryTest("regex");
const isIpv4 = getLibraryTest("ipv4");
const isIpv6 = getLibraryTest("ipv6");

function isInternationalHostname(text: string): boolean {
  if (isHostname(text)) return true;
  return /^[a-z\d.\u00a0-\uffff-]+$/i.test(text) && isHostname(URL.parse(`http://${text}`)?.hostname ?? "");
}

// RFC 5321, section 4.1.2. The library's expression refuses a quoted local part, a single label and an address literal.
const ATOM = "[\\w!#$%&'*+/=?^`{|}~-]+";
const LOCAL_PART = new RegExp(String.raw`^(?:${ATOM}(?:\.${ATOM})*|"(?:[ !#-[\]-~]|\\[ -~])*")$`);

function isMailbox(text: string, isInternational: boolean): boolean {
  const [, localPart = "", domain = ""] = /^(.*)@([^@]*)$/s.exec(text) ?? [];
  if (!LOCAL_PART.test(isInternational ? localPart.replace(NON_ASCII, "x") : localPart)) return false;
  const [, ipv6Tag, address] = /^\[(IPv6:)?(.*)\]$/i.exec(domain) ?? [];
  if (address !== undefined) return ipv6Tag ? isIpv6(address) : isIpv4(address);
  return !domain.endsWith(".") && (isInternational ? isInternationalHostname(domain) : isHostname(domain));
}

// RFC 3986, appendixes A and B. The library's expression refuses an empty path, as in `magnet:?xt=1`.
const URI_PARTS = /^(?:([^:/?#]*):)?(?:\/\/([^/?#]*))?([^#]*)(?:#(.*))?$/s;
const AUTHORITY = /^(?:[\w.~!$&'()*+,;=%:-]*@)?(?:\[(.+)\]|[\w.~!$&'()*+,;=%-]*)(?::\d*)?$/;
const INVALID_PATH_CHARACTER = /[^\w.~!$&'()*+,;=%:@/?-]/;
const INVALID_ESCAPE = /%(?![\da-f]{2})/i;

function isUri(text: string, requiresScheme: boolean): boolean {
  const [, scheme, authority = "", pathAndQuery = "", fragment = ""] = URI_PARTS.exec(text)!;
  if (scheme === undefined ? requiresScheme : !/^[a-z][a-z\d+.-]*$/i.test(scheme)) return false;
  const [validAuthority, literal] = AUTHORITY.exec(authority) ?? [];
  if (literal !== undefined && !isIpv6(literal) && !/^v[\da-f]+\.[\w.~!$&'()*+,;=:-]+$/i.test(literal)) return false;
  return (
    validAuthority !== undefined && !INVALID_PATH_CHARACTER.test(pathAndQuery + fragment) && !INVALID_ESCAPE.test(text)
  );
}

/** RFC 3987 permits a character beyond ASCII wherever a URI permits an escape. */
function isIri(text: string, requiresScheme: boolean): boolean {
  return isUri(text.replace(NON_ASCII, "%80"), requiresScheme);
}

// RFC 6570, section 2.
const VARIABLE = String.raw`(?:\w|%[\da-f]{2})(?:\.?(?:\w|%[\da-f]{2}))*(?::[1-9]\d{0,3}|\*)?`;
const URI_TEMPLATE = new RegExp(
  String.raw`^(?:[^\0- "<>%\\^\x60{|}]|%[\da-f]{2}|\{[+#./;?&=,!@|]?${VARIABLE}(?:,${VARIABLE})*\})*$`,
  "i",
);

/** The tool reads the expression in its own language, so the inline flags and named groups of Python and Go pass too. */
function isRegularExpression(text: string): boolean {
  return isEcmaExpression(text.replace(/\(\?(?:[a-zA-Z-]+\)|P=\w+\))/g, "(?:)").replaceAll("(?P<", "(?<"));
}

export const STRING_FORMATS = new Map<string, Test>([
  ...(["date", "time", "date-time", "duration", "hostname", "ipv4", "ipv6", "uuid"] as const).map(
    (name) => [name, getLibraryTest(name)] as const,
  ),
  ...(["json-pointer", "relative-json-pointer"] as const).map((name) => [name, getLibraryTest(name)] as const),
  ["regex", isRegularExpression],
  ["email", (text) => isMailbox(text, false)],
  ["idn-email", (text) => isMailbox(text, true)],
  ["idn-hostname", isInternationalHostname],
  ["uri", (text) => isUri(text, true)],
  ["uri-reference", (text) => isUri(text, false)],
  ["iri", (text) => isIri(text, true)],
  ["iri-reference", (text) => isIri(text, false)],
  ["uri-template", (text) => URI_TEMPLATE.test(text)],
]);

/** Undefined if `name` is no known format. */
export function compileFormat(name: string): Assertion | undefined {
  if (ANNOTATION_FORMATS.includes(name)) return () => undefined;
  const message = `must match format ${quoted(name)}`;
  const [integerFormat, unsigned, bitCount = "64"] = INTEGER_FORMAT.exec(name) ?? [];
  if (integerFormat) {
    const wrap = unsigned ? BigInt.asUintN : BigInt.asIntN;
    return (value) => {
      if (typeof value !== "number" && typeof value !== "bigint") return undefined;
      const isValid = Number.isInteger(Number(value)) && wrap(Number(bitCount), BigInt(value)) === BigInt(value);
      return isValid ? undefined : message;
    };
  }
  const test = STRING_FORMATS.get(name);
  if (!test) return undefined;
  const maxLength = /^[ui]ri(-reference)?$/.test(name) ? MAX_URI_LENGTH : MAX_FORMATTED_LENGTH;
  return (value) => {
    if (typeof value !== "string") return undefined;
    if (value.length > maxLength) return `${message} and have at most ${maxLength} characters`;
    return test(value) ? undefined : message;
  };
}
