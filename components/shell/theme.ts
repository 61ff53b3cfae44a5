/** The choice lives in a cookie, so that the server sends the first paint in the right colours. */
export const THEME_COOKIE = "countersign.theme";

export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

export function themeNamed(name: string | undefined): Theme {
  return THEMES.find((theme) => theme === name) ?? "system";
}
