"use client";

import { useState, type ReactNode } from "react";

/** Submits the revision that the form was opened with, even if the page behind it has been refreshed since. */
export function RevisionField({ revision }: { revision: string }): ReactNode {
  const [initialRevision] = useState(revision);
  return <input type="hidden" name="revision" value={initialRevision} />;
}
