// Reads the commands out of PowerShell 5.1 and 7 text. Syntax that is not recognised makes the whole line unreadable.
import { COMPUTED, isLiteral, UNKNOWN_INVOCATION, type ComputedWord, type ParsedLine, type Word } from "./invocation";

const MAX_DEPTH = 32;

// PowerShell accepts typographic quotes and dashes, and every Unicode space.
const SINGLE_QUOTE = /['\u2018-\u201b]/y;
const DOUBLE_QUOTE = /["\u201c-\u201e]/y;
const DASH = /^[-\u2013-\u2015]/;
const BLANKS = /(?:[\t\v\f\u0085\p{Z}]|`\r\n|`[\t-\r\u0085\p{Z}])+/uy;
const NEWLINE = /[\r\n]/y;
const SEPARATOR = /[;\r\n]|\|\|?|&&/y;
/** After a statement, `&` starts a background job and is no call operator. */
const AMPERSAND = /&&?/y;
const STATEMENT_END = /[;\r\n|&)}]|$/y;
const WORD_END = /[\t-\r\u0085\p{Z};|&(){},]|$/uy;
/** PowerShell splits these into tokens in ways that are not followed here, as with `-a.b`, or stops parsing. */
const UNSUPPORTED_WORD =
  /[#<\]]|--%|\.['"\u2018-\u201e]|@(?![\w({'"\u2018-\u201e])|[-\u2013-\u2015][\p{L}_?][^\s;|&(){},:'"\u2018-\u201e]*(?:[.[]|:[^\s;|&(){},]*['"\u2018-\u201e])/uy;
const PLAIN_TEXT = /[\w./\\=:-]+/y;
/** Elsewhere, whether `#` starts a comment depends on the parser's mode. */
const COMMENT = /(?<![^\t-\r\u0085\p{Z};])(?:#(?!requires)[^\r\n]*|<#[^]*?#>)/iuy;

const CALL_OPERATOR = /&|\.(?=[\t\v\f\u0085\p{Z}$({'"\u2018-\u201e])/uy;
const KEYWORD =
  /(?:if|elseif|else|foreach|for|while|do|until|switch|try|catch|finally|trap|param|begin|process|end|return|throw|exit|break|continue|(?:function|filter)[ \t]+[\w-]+)(?=[\t-\r ;({})]|$)/iy;
const UNSUPPORTED_KEYWORD =
  /(?:class|enum|using|data|configuration|workflow|dynamicparam|clean|function|filter)(?![\w-])|:/iy;
const NUMBER = /(?:0x[\da-f]+|\d+(?:\.\d+)?)(?:[kmgtp]b)?(?![\w\\])/iy;
const EXPRESSION_START = /[$(@[{'"\u2018-\u201e\u2013-\u2015+!,-]/y;
const ASSIGNMENT = /(?:[-+*/%]|\?\?)?=|in(?![\w-])/iy;
const TYPE_NAME = /\[[a-z][\w.]*(?:\[[\w.,]*\])?\]/iy;
const OPERATOR = /[-\u2013-\u2015][a-z]+|\.\.|(?:\.|::)(?:\w+|(?=[$('"]))|(?!::)[-+*/%!,?:[\]]/iy;
const HASH_KEY = /[\w.-]+(?=[ \t]*=)/y;
const VARIABLE = /\$(?:\{[^}`]*\}|(?:[\p{L}\p{Nd}_?]|:(?![:\s]))+|:+|[$^])/uy;
const CONSTANT = /\$(?:true|false|null)(?=[\s;|,)}]|$)/iy;
/** Through these variables, text can define or run a command. */
const CODE_VARIABLE = /^\$\{?(?:\w+:)?executioncontext|^\$\{?(?:alias|function):|psdefaultparametervalues/i;
const STREAM_MERGE = /[2-6*]>&1/y;
const REDIRECTION = /[1-6*]?>>?(?!&)/y;
const HERE_STRING_START = /@['"\u2018-\u201e]/y;
/** What precedes the parenthesis or brace of a method call: a member name, or an expression that computes one. */
const METHOD_CALL = /(?<=(?:[.:$][\p{L}\p{Nd}_]+|['"\u2018-\u201e]))[({]|(?<=[)}]|[^.]\.|::)\$?\(/uy;
const PURE_METHOD_CALL =
  /(?<=(?:\.|::)(?:trim|trimstart|trimend|split|join|substring|contains|startswith|endswith|indexof|tostring|tolower|toupper|padleft|padright|round|where|adddays|addhours|addminutes|isnullorempty))[({]/iy;
const ESCAPES: Record<string, string> = { 0: "\0", a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

class UnreadableError extends Error {}

function appendText(word: Word, part: Word): Word {
  return isLiteral(word) && isLiteral(part) ? word + part : COMPUTED;
}

class Parser {
  readonly line: ParsedLine = { invocations: [], isSimple: true };
  #index = 0;
  #depth = 0;

  constructor(private readonly text: string) {}

  /** Reads up to and including `closer`, which is empty for the end of the text. */
  readStatements(closer: string, isHashTable = false): void {
    if (++this.#depth > MAX_DEPTH) throw new UnreadableError();
    for (;;) {
      do this.#skipBlanks();
      while (this.#accept(SEPARATOR));
      if (this.text.charAt(this.#index) === closer) break;
      const start = this.#index;
      if (isHashTable && this.#accept(HASH_KEY)) this.#readExpression();
      else this.#readStatement();
      if (this.#index === start) throw new UnreadableError();
    }
    this.#index++;
    this.#depth--;
  }

  #peek(pattern: RegExp): boolean {
    pattern.lastIndex = this.#index;
    return pattern.test(this.text);
  }

  #accept(pattern: RegExp): string | undefined {
    if (!this.#peek(pattern)) return undefined;
    const token = this.text.slice(this.#index, pattern.lastIndex);
    this.#index = pattern.lastIndex;
    return token;
  }

  #skipBlanks(): void {
    while (this.#accept(BLANKS) ?? this.#accept(COMMENT));
  }

  #markComputed(): ComputedWord {
    this.line.isSimple = false;
    return COMPUTED;
  }

  #readStatement(): void {
    if (this.#accept(KEYWORD)) this.line.isSimple = false;
    else if (this.#peek(UNSUPPORTED_KEYWORD)) throw new UnreadableError();
    else if (this.#accept(CALL_OPERATOR)) this.#readCommand();
    else if (this.#peek(EXPRESSION_START) || this.#peek(NUMBER)) this.#readExpression();
    else this.#readCommand();
  }

  /** Stops where a statement may start: after `=` or `in`, or at a bare word that follows a bracket. */
  #readExpression(): void {
    this.line.isSimple = false;
    for (let followsGroup = false; ;) {
      this.#skipBlanks();
      if (this.#accept(AMPERSAND) || this.#peek(STATEMENT_END) || this.#accept(ASSIGNMENT)) return;
      if (followsGroup && this.#peek(/[a-z]|\.[\s\\/]/iy)) return;
      if (this.#readRedirection()) continue;
      followsGroup = this.#readGroup();
      if (followsGroup || this.#accept(TYPE_NAME) || this.#accept(NUMBER) || this.#accept(OPERATOR)) continue;
      if ((this.#readString() ?? this.#readVariable()) === undefined) throw new UnreadableError();
    }
  }

  #readCommand(): void {
    const words: Word[] = [];
    this.#skipBlanks();
    // The commands of a script block that is called are read like any others.
    const isScriptBlock = this.text[this.#index] === "{";
    for (; !this.#peek(STATEMENT_END); this.#skipBlanks()) {
      if (!this.#readRedirection()) words.push(this.#readArgument());
    }
    this.#accept(AMPERSAND);
    if (!isScriptBlock) this.line.invocations.push({ dialect: "powershell", words });
  }

  #readRedirection(): boolean {
    if (this.#accept(STREAM_MERGE)) return true;
    if (!this.#accept(REDIRECTION)) return false;
    this.line.isSimple = false;
    this.#skipBlanks();
    this.#readArgument();
    return true;
  }

  /** An array such as `a, b` is one argument to a cmdlet, and one or several to any other program. */
  #readArgument(): Word {
    const items = [this.#readWord()];
    for (this.#skipBlanks(); this.#accept(/,/y); this.#skipBlanks()) {
      do this.#skipBlanks();
      while (this.#accept(NEWLINE));
      items.push(this.#readWord());
    }
    return items.length === 1 ? items[0]! : COMPUTED;
  }

  #readWord(): Word {
    if (this.#peek(UNSUPPORTED_WORD)) throw new UnreadableError();
    if (this.#readGroup()) return COMPUTED;
    if (this.#accept(/@\w+/y)) return { ...this.#markComputed(), isSplat: true };
    const start = this.#index;
    const quoted = this.#readString();
    // A leading string ends at its quote, unless a member or an index follows.
    if (quoted !== undefined && !this.#peek(/[.[]|::/y)) {
      // Windows PowerShell passes inner quotes on unescaped, so that the program sees further options.
      return isLiteral(quoted) && quoted.includes('"') && /\s"*-/.test(quoted) ? COMPUTED : quoted;
    }
    let word: Word = quoted === undefined ? "" : this.#markComputed();
    let globPrefix: string | undefined;
    while (!this.#peek(WORD_END)) {
      const plain = this.#accept(PLAIN_TEXT);
      if (plain) {
        word = appendText(word, plain);
        continue;
      }
      const character = this.text[this.#index]!;
      // Whether these end the token depends on its kind.
      const mayEndToken = !isLiteral(word) || DASH.test(this.text[start]!);
      if (this.#peek(mayEndToken ? /[<>#`]/y : /[<>]/y) || this.#peek(HERE_STRING_START)) throw new UnreadableError();
      if (isLiteral(word) && "*?[".includes(character)) globPrefix ??= word;
      word = appendText(word, this.#accept(CONSTANT) ?? this.#readString() ?? this.#readExpandable());
    }
    if (this.#index === start) throw new UnreadableError();
    if (!isLiteral(word)) return word;
    // `?` alone is a command's name.
    return globPrefix === undefined || word === "?" ? word.replace(DASH, "-") : { prefix: globPrefix };
  }

  /** Reads `( )`, `$( )`, `@( )`, `{ }` or `@{ }`. */
  #readGroup(): boolean {
    const isCall = this.#peek(METHOD_CALL) && !this.#peek(PURE_METHOD_CALL);
    const opener = this.#accept(/[$@]?\(|@?\{/y);
    if (!opener) return false;
    // A .NET method can do anything that a command can.
    if (isCall) this.line.invocations.push(UNKNOWN_INVOCATION);
    this.line.isSimple = false;
    this.readStatements(opener.endsWith("(") ? ")" : "}", opener === "@{");
    return true;
  }

  #readVariable(): Word | undefined {
    const variable = this.#accept(VARIABLE);
    if (variable === undefined) {
      if (this.#peek(/\$\{/y)) throw new UnreadableError();
      return undefined;
    }
    if (CODE_VARIABLE.test(variable)) this.line.invocations.push(UNKNOWN_INVOCATION);
    return this.#markComputed();
  }

  /** Reads one character, escape, variable or subexpression of a bare word or a double-quoted string. */
  #readExpandable(): Word {
    if (this.#peek(/\$\(/y)) return this.#readEmbeddedSubexpression();
    const variable = this.#readVariable();
    if (variable) return variable;
    if (this.#accept(/`/y)) {
      const escaped = this.#readCharacter();
      // These two are escapes in version 7 only.
      return escaped === "e" || escaped === "u" ? this.#markComputed() : (ESCAPES[escaped] ?? escaped);
    }
    return this.#readCharacter();
  }

  #readCharacter(): string {
    if (this.#index >= this.text.length) throw new UnreadableError();
    return this.text[this.#index++]!;
  }

  /** Inside a token, PowerShell finds the end of `$( )` by counting parentheses, quoted ones too, and unescapes quotes. */
  #readEmbeddedSubexpression(): Word {
    const start = this.#index + 1;
    this.#readGroup();
    const source = this.text.slice(start, this.#index);
    let depth = 0;
    const end = source.split("").findIndex((one) => (depth += Number(one === "(") - Number(one === ")")) === 0);
    if (end !== source.length - 1 || /[`"\u201c-\u201e]["\u201c-\u201e]/.test(source)) throw new UnreadableError();
    return COMPUTED;
  }

  #readString(): Word | undefined {
    const isHereString = this.#peek(HERE_STRING_START);
    if (isHereString) this.#index++;
    const quote = [SINGLE_QUOTE, DOUBLE_QUOTE].find((pattern) => this.#accept(pattern));
    if (!quote) return undefined;
    if (isHereString && this.#accept(/[ \t]*(?=[\r\n])/y) === undefined) throw new UnreadableError();
    const terminator = quote === SINGLE_QUOTE ? /(?:\r\n?|\n)['\u2018-\u201b]@/y : /(?:\r\n?|\n)["\u201c-\u201e]@/y;
    let word: Word = "";
    for (;;) {
      if (isHereString) {
        if (this.#accept(terminator)) return isLiteral(word) ? word.replace(/^(?:\r\n?|\n)/, "") : word;
        // Whether an escaped line break can precede the terminator is not worth guessing.
        if (quote === DOUBLE_QUOTE && this.#peek(/`[\r\n]+["\u201c-\u201e]@/y)) throw new UnreadableError();
      } else if (this.#accept(quote) && !this.#peek(quote)) return word;
      word = appendText(word, quote === SINGLE_QUOTE ? this.#readCharacter() : this.#readExpandable());
    }
  }
}

/** Undefined for a line that is too deep, not valid PowerShell, or uses syntax that is not supported. */
export function parsePowerShell(text: string): ParsedLine | undefined {
  const parser = new Parser(text);
  try {
    parser.readStatements("");
  } catch (error) {
    if (error instanceof UnreadableError) return undefined;
    throw error;
  }
  return parser.line;
}
