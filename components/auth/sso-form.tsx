"use client";

import type { ReactNode } from "react";
import { Form } from "@/components/ui/form";
import type { Action } from "@/lib/contracts/action";

interface SsoFormProps {
  start: Action<FormData, string>;
  /** Where to come back to. */
  next: string;
  className?: string;
  children: ReactNode;
}

/**
 * Leaves for the provider without Next's router. After a `redirect` the router takes the provider's address for the
 * page's own, and a live redraw before the page is gone would fetch it.
 */
export function SsoForm({ start, next, ...props }: SsoFormProps): ReactNode {
  return <Form action={start} values={{ next }} onSuccess={(address) => window.location.assign(address)} {...props} />;
}
