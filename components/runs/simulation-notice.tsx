import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";

export function SimulationNotice({ text }: { text: string | undefined }): ReactNode {
  return (
    text && (
      <Notice tone="neutral" icon={FlaskConical}>
        {text}
      </Notice>
    )
  );
}
