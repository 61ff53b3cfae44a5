// The editor's tab is in the address, but changing it loads nothing: the draft lives in the page.
export const VIEWS = {
  rules: "Rules",
  yaml: "YAML",
  findings: "Findings",
  try: "Try it",
  tests: "Tests",
  revisions: "Revisions",
  review: "Review",
};
export type View = keyof typeof VIEWS;

export function viewNamed(name: string | null): View {
  return name && Object.hasOwn(VIEWS, name) ? (name as View) : "rules";
}

export function addressOf(view: View): string {
  return view === "rules" ? "/policy/edit" : `/policy/edit?view=${view}`;
}

export function replaceAddress(view: View): void {
  history.replaceState(null, "", addressOf(view));
}

/** For a button that goes away with the view that it leaves: the focus moves to the new view's tab. */
export function enterView(view: View): void {
  replaceAddress(view);
  document.querySelector<HTMLElement>(`nav a[href="${addressOf(view)}"]`)?.focus();
}
