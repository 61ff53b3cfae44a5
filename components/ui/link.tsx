"use client";

import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { LinkLoading, LoadingBar } from "./loading-bar";
import { announceNavigation } from "./navigation-events";
import { useNavigation } from "./use-navigation";

interface LinkProps extends Omit<ComponentProps<typeof NextLink>, "href" | "onNavigate"> {
  href: string;
  /** Takes the place of loading the address. */
  onFollow?: () => void;
}

/** Shows that its page is on the way. It fetches nothing ahead, because every page is drawn afresh for each request. */
export function Link({ children, onFollow, ...props }: LinkProps): ReactNode {
  const { isInDoubt, isNavigating, navigate } = useNavigation();
  function follow(event: { preventDefault: () => void }): void {
    if (!onFollow && !isInDoubt) return announceNavigation();
    event.preventDefault();
    if (onFollow) onFollow();
    else void navigate(props.href, props);
  }
  return (
    <NextLink prefetch={false} onNavigate={follow} {...props}>
      {children}
      {isNavigating ? <LoadingBar /> : <LinkLoading />}
    </NextLink>
  );
}
