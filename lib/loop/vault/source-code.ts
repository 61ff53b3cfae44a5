// Tells source code from settings. After `password =`, a program has a type or an expression and a file has the value.
// Each test requires syntax that a typed password is unlikely to have, because a wrong answer shows that password.
import { endsInStatement, precedesListItem } from "./code-lines";

/** How much of a line is read on either side of a name, which bounds the work. */
const MAX_CONTEXT_LENGTH = 200;
const LINE_BREAK = /[\r\n]|\\[nr]/;

const TYPE_NAME = String.raw`(?:string|String|str|Str|text|Text|bytes?|char|CharSequence|bool|boolean|Boolean|number|int|integer|long|float|double|[ui](?:8|16|32|64|size)|any|Any|unknown|object|Object|void|never|dict|list|Buffer|Uint8Array|ByteArray|Secret(?:Str|String|Bytes|Key)|SecureString)`;
const WHOLE_TYPE_NAME = new RegExp(`^${TYPE_NAME}$`);
/** As in `string`, `&'a str`, `[]byte`, `String?` and `Optional[str]`. */
const TYPE = new RegExp(
  String.raw`^(?:[&*?]|'\w+ |mut |\[\d*\]|(?:\w+(?:\.|::))*[A-Za-z]+[<[])*${TYPE_NAME}[?!]?(?:[>\]]|\[\])*(?:[,;)]+(?:[\s:{\\\u0022]|$)|\s*$| +(?:[=|}]|\{$|\{[ }]|// ))`,
);
const DECLARATION = /(?:^|[\s("])(?:const|let|var|val|my|mut|String|string|auto|final \w+|\w+\[\]) \$?$/;
const ENVIRONMENT = /^(?:process\.env[.[]|os\.environ[.[]|ENV\[\\*["'])/;
const CONSTANT = /^(?:None|null|nil|undefined|[Tt]rue|[Ff]alse)(?:[,;](?:\s|$)|\)(?:[\s:;,]|$))/;
const OWN_MEMBER = /^(?:self|this|cls)\.\w+$/;
/** Generated passwords have digits and symbols, so the first name has no digit and no symbol may follow. */
const IDENTIFIER_PATH =
  /^[!&*$@]?(?:[A-Za-z_]+|[a-z]+\d+\w*(?=[.(]))(?:(?:\??\.|::|->)[A-Za-z_]\w*)*(?![\w!@#$%^&*+/=-])/;
const KEYWORD_EXPRESSION = /^(?:await|new|typeof|yield|async|function|lambda|try)(?: [\w.:<>]+| )?\(/;
/** What follows the name in a call or look-up whose argument is a string or nothing, or starts on the next line. */
const CERTAIN_CALL = /^(?:\(\)(?:[,;]?$|\.[a-z]\w+\(| [|?+])|[([]\\*(["'])[^"']*\1(?:[)\]](?:[\s,;.)]|$)|, )|\($)/;
/** What follows the first name in an expression or a generic type. */
const OPERATION = /^(?:(?:\(.*\)|\[.*\]|<.*>)(?:[\s,;)]|\.[a-z]\w+\(|$)| (?:[-+*/%|?.]|\|\||\?\?|&&|or|and|if|as) )/;
const ITEM_END = /^(?:[,;](?:\s|$)|\)[\s,;:)]|\)$| ?\}(?:[\s,;)]|$)| = )/;
/** An optional type, a trait, a type before a comment, a cast, or an expression that starts with a keyword. */
const CODE_OPENING =
  /^(?:(?:[A-Z][A-Za-z]+\?(?= ?[,;)}=])|ID!|Int!)(?: ?[,;)}=]|$)|(?:impl|dyn) [A-Z]\w+[<,)]|(?:str|bytes) +# |\([A-Z][a-z]+\) \w+[.(]|new \w+\[|lambda[ \w,]*: )/;
const CLASS_NAME = /^[&*]?(?:[A-Z]{1,4}[a-z]{2,})+$/;

export interface Assignment {
  name: string;
  nameIndex: number;
  /** With the spaces around it. */
  separator: string;
  /** Whether a statement is on a nearby line. */
  isNearCode: boolean;
}

export function isTypeName(word: string): boolean {
  return WHOLE_TYPE_NAME.test(word);
}

/** Whether what follows `name` and `separator` in `text` is a type or an expression. A string literal is neither. */
export function isCodeAfter(text: string, { name, nameIndex, separator, isNearCode }: Assignment): boolean {
  const valueIndex = nameIndex + name.length + separator.length;
  const value = text.slice(valueIndex, valueIndex + MAX_CONTEXT_LENGTH).split(LINE_BREAK, 1)[0]!;
  const isColon = separator.trim() === ":";
  // A comparison, or a path such as `Token::new`.
  if (separator === " =" && /^==? /.test(value)) return true;
  if (separator === ":" && /^:[A-Za-z_]+[({ ,;]/.test(value)) return isNearCode;
  if ((isColon && TYPE.test(value)) || ENVIRONMENT.test(value) || CONSTANT.test(value)) return true;
  const isSpaced = separator.endsWith(" ");
  if (isSpaced && KEYWORD_EXPRESSION.test(value)) return true;

  if (isNearCode && isSpaced && CODE_OPENING.test(value)) return true;

  const path = IDENTIFIER_PATH.exec(value)?.[0];
  const linePrefix = text
    .slice(Math.max(0, nameIndex - MAX_CONTEXT_LENGTH), nameIndex)
    .split(LINE_BREAK)
    .at(-1)!;
  const isDeclared = separator.startsWith(" =") && (DECLARATION.test(linePrefix) || OWN_MEMBER.test(name));
  if (isDeclared && (path !== undefined || value === "")) return true;
  const isInStatement = (): boolean => endsInStatement(linePrefix + name + separator);
  if (path === undefined) return isColon && value === "" && isInStatement();

  const rest = value.slice(path.length);
  if (isSpaced && CERTAIN_CALL.test(rest)) return true;
  // As in `connect(password=password)` and `credentials: Credentials }`.
  const isSameName = path.replace(/^\$/, "").toLowerCase() === name.toLowerCase();
  if (isSameName && (isNearCode && isColon ? ITEM_END.test(rest) : path === name && /^[,)]/.test(rest))) return true;
  if (!isNearCode || !(precedesListItem(linePrefix) || isInStatement())) return false;
  // Without spaces, `=` is a keyword argument only before a comma or a parenthesis. Otherwise it is a shell's.
  if (!isSpaced) return /^[,)]/.test(rest) && (OWN_MEMBER.test(path) || refersToName(path, name));
  if (OPERATION.test(rest)) return true;
  if (ITEM_END.test(rest)) {
    return /[.:$]/.test(path) || refersToName(path, name) || (isColon && CLASS_NAME.test(path)) || isInStatement();
  }
  if (rest !== "") return false;
  const isTypeOfName = path !== name && CLASS_NAME.test(path);
  return path.includes(".")
    ? OWN_MEMBER.test(path) || refersToName(path, name)
    : isSameName && (!isColon || isTypeOfName);
}

/** As in `password: req.body.password` and `token=access_token`. */
function refersToName(path: string, name: string): boolean {
  const getLastWord = (identifier: string): string | undefined =>
    /[A-Z]?[a-z]+$|[A-Z]+$/
      .exec(identifier)?.[0]
      .toLowerCase()
      .replace(/^hostname$/, "host");
  return getLastWord(path) === getLastWord(name.slice(-MAX_CONTEXT_LENGTH));
}

/** Members that are often spelled like a top-level domain, as `this.store` and `logger.info` are. */
const MEMBER_ACCESS =
  /^(?:(?:this|self|cls)\.\w+$|(?:this|self)\..*\.\w{3,}$|process\.env\.)|(?:^|\.)(?:log|logger|logging|console)\.(?:info|INFO)$/;
/** These could also start a host name. */
const VARIABLE = /^(?:(?:req|ctx|props|args)\.|[a-z]{2,}[A-Z][a-z])/;
/** Country codes that are also common method names. */
const METHOD_SUFFIX = /\.(?:\w{3,}|is|at|to|in|it|do|as|be|by|id)$/;
const FIELD_SUFFIX = /\.(?:name|id|email|data|date|total|group|target|search)$/;
/** `ping` and `ssh` write an address in parentheses after a host's name. */
const ARGUMENT_LIST = /^\((?!\d+\.\d+\.|[\da-f]*:[\da-f]*:)/i;
/** A port or a remark, as in `db.example.cloud(5432)`. */
const REMARK = /^\([\w-]+(?:\)(?![;.])|$)/;

/** Whether the dotted `name`, followed by `nextText`, is a method call or a member access and so not a host. */
export function isMemberExpression(name: string, nextText: string): boolean {
  if (/^:\d/.test(nextText)) return false;
  if (MEMBER_ACCESS.test(name)) return true;
  if (!METHOD_SUFFIX.test(name)) return false;
  const hasTwoLabels = name.indexOf(".") === name.lastIndexOf(".");
  if (!ARGUMENT_LIST.test(nextText)) return VARIABLE.test(name) && (hasTwoLabels || FIELD_SUFFIX.test(name));
  return hasTwoLabels || VARIABLE.test(name) || !REMARK.test(nextText);
}
