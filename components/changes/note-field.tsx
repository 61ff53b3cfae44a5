import type { ComponentProps, ReactNode } from "react";
import { TextArea } from "@/components/ui/fields";
import { MAX_NOTE_LENGTH } from "@/lib/contracts/changes";

export function NoteField(props: Partial<ComponentProps<typeof TextArea>>): ReactNode {
  return <TextArea label="Note" name="note" rows={2} maxLength={MAX_NOTE_LENGTH} {...props} />;
}
