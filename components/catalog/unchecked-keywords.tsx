import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";

/** Names the keywords of a schema that the gate does not check, by their JSON Pointers. */
export function UncheckedKeywords({ pointers = [] }: { pointers: string[] | undefined }): ReactNode {
  if (pointers.length === 0) return null;
  return (
    <p className="w-full text-xs font-medium wrap-anywhere text-caution">
      Not checked by Countersign:{" "}
      <code>
        <MarkedText text={pointers.join(", ")} />
      </code>
    </p>
  );
}
