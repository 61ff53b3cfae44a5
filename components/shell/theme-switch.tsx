"use client";

import { Monitor, Moon, Sun } from "lucide-react";
import { useState, type ReactNode } from "react";
import { THEME_COOKIE, THEMES, type Theme } from "./theme";

const ICONS = { system: Monitor, light: Sun, dark: Moon };
const YEAR_SECONDS = 365 * 24 * 60 * 60;

function apply(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  document.cookie = `${THEME_COOKIE}=${theme}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
}

export function ThemeSwitch({ initial }: { initial: Theme }): ReactNode {
  const [chosen, setChosen] = useState(initial);
  return (
    <div role="group" aria-label="Theme" className="flex rounded-md bg-sunken p-0.5">
      {THEMES.map((theme) => {
        const Icon = ICONS[theme];
        return (
          <button
            key={theme}
            type="button"
            aria-label={`Use the ${theme} theme`}
            title={`Use the ${theme} theme`}
            aria-pressed={theme === chosen}
            onClick={() => {
              apply(theme);
              setChosen(theme);
            }}
            className="rounded p-2.5 text-muted hover:text-ink aria-pressed:bg-surface aria-pressed:text-ink aria-pressed:shadow-xs lg:p-1.5"
          >
            <Icon className="size-3.5" />
          </button>
        );
      })}
    </div>
  );
}
