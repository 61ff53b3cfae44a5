import { useRouter } from "next/navigation";
import { createContext, use, useCallback, useState, useTransition } from "react";
import { announceNavigation } from "./navigation-events";

export interface Passage {
  /** The server may be away, so Next must not be left to load a page by itself. */
  isInDoubt: boolean;
  /** Resolves to true once a page can be loaded, or to false if the person has turned to something else. */
  waitForServer: () => Promise<boolean>;
}

export const PassageContext = createContext<Passage>({ isInDoubt: false, waitForServer: async () => true });

interface Navigation {
  isInDoubt: boolean;
  isNavigating: boolean;
  /** Resolves to false if it was called off. */
  navigate: (address: string, options?: { replace?: boolean; scroll?: boolean }) => Promise<boolean>;
}

/** Goes to a page once the server is there. The wait is outside Next's router, where a vote would queue behind it. */
export function useNavigation(): Navigation {
  const router = useRouter();
  const { isInDoubt, waitForServer } = use(PassageContext);
  const [waits, setWaits] = useState(0);
  const [isLoading, startLoading] = useTransition();
  const navigate = useCallback<Navigation["navigate"]>(
    async (address, { replace, scroll } = {}) => {
      setWaits((count) => count + 1);
      const isWanted = await waitForServer();
      setWaits((count) => count - 1);
      if (!isWanted) return false;
      announceNavigation();
      startLoading(() => router[replace ? "replace" : "push"](address, { scroll }));
      return true;
    },
    [router, waitForServer],
  );
  return { isInDoubt, isNavigating: waits > 0 || isLoading, navigate };
}
