import { ChevronRight, ChevronsLeft } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "./button";

interface PagerProps {
  /** Needed where a page has several pagers. */
  label?: string;
  /** The first page's address; null on the first page. */
  first: string | null;
  /** The next page's address; null on the last page. */
  next: string | null;
}

/** Keyset pages have no numbers: a cursor leads on, and the browser's history leads back. */
export function Pager({ label = "Pages", first, next }: PagerProps): ReactNode {
  if (!first && !next) return null;
  return (
    <nav aria-label={label} className="flex">
      {first && (
        <ButtonLink href={first}>
          <ChevronsLeft />
          First page
        </ButtonLink>
      )}
      {next && (
        <ButtonLink href={next} rel="next" className="ml-auto">
          Next page
          <ChevronRight />
        </ButtonLink>
      )}
    </nav>
  );
}
