import { defaultKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colour = (name: string): string => `var(--color-${name})`;
const panel = { backgroundColor: colour("canvas"), color: colour("ink"), borderColor: colour("line") };

const theme = EditorView.theme({
  "&": { height: "max(22rem, 100dvh - 19rem)", fontSize: "var(--text-code)" },
  "&.cm-focused": { outline: `2px solid ${colour("accent")}`, outlineOffset: "-2px" },
  ".cm-scroller": { fontFamily: "var(--font-mono)", lineHeight: "1.6", fontVariantLigatures: "none" },
  ".cm-content": { caretColor: colour("ink"), padding: "0.5rem 0" },
  ".cm-gutters": { ...panel, color: colour("muted") },
  ".cm-activeLineGutter": { backgroundColor: colour("sunken"), color: colour("ink") },
  ".cm-panels, .cm-panels-top, .cm-panels-bottom, .cm-tooltip": panel,
  ".cm-button, .cm-textfield": {
    ...panel,
    backgroundImage: "none",
    borderColor: colour("line-strong"),
    borderRadius: "0.25rem",
  },
  ".cm-searchMatch": { backgroundColor: colour("caution-soft") },
  ".cm-searchMatch-selected": { outline: `1px solid ${colour("caution")}` },
  ".cm-diagnostic": { maxWidth: "32rem" },
});

const highlighting = HighlightStyle.define([
  { tag: tags.propertyName, color: colour("accent") },
  { tag: tags.string, color: colour("good") },
  { tag: tags.comment, color: colour("muted"), fontStyle: "italic" },
  { tag: [tags.labelName, tags.typeName], color: colour("caution") },
  { tag: tags.punctuation, color: colour("muted") },
]);

/** Without an undo history, which is the draft's, and without Tab, which must still leave the editor. */
export function yamlSetup(): Extension {
  return [
    // A refresh renews the meta tag's nonce, but the document keeps the one that its scripts came with.
    EditorView.cspNonce.of(document.querySelector<HTMLScriptElement>("script[nonce]")?.nonce ?? ""),
    EditorView.contentAttributes.of({ "aria-label": "Policy file", tabindex: "0" }),
    lintGutter(),
    lineNumbers(),
    highlightActiveLineGutter(),
    highlightSpecialChars(),
    EditorView.lineWrapping,
    search({ top: true }),
    keymap.of([...defaultKeymap, ...searchKeymap, ...lintKeymap]),
    yaml(),
    syntaxHighlighting(highlighting),
    theme,
  ];
}
