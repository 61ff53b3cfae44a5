const HERE = "http://console.invalid";

/** The page to return to after signing in. Anything that could lead off this site becomes the start page. */
export function returnPath(wanted: unknown): string {
  if (typeof wanted !== "string" || !wanted.startsWith("/") || !URL.canParse(wanted, HERE)) return "/";
  const url = new URL(wanted, HERE);
  url.searchParams.delete("_rsc");
  const isElsewhere = url.origin !== HERE || url.pathname.startsWith("//") || url.pathname === "/login";
  return isElsewhere ? "/" : url.pathname + url.search;
}

export function signInPath(wanted: unknown): string {
  const next = returnPath(wanted);
  return next === "/" ? "/login" : `/login?${new URLSearchParams({ next })}`;
}
