import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Form, SubmitButton } from "@/components/ui/form";
import type { Action } from "@/lib/contracts/action";
import { STARTERS } from "@/lib/policy/starters";

export function Starters({ start }: { start: Action<FormData> }): ReactNode {
  return (
    <Card
      title="Start from a tested policy"
      description="Each adds its capabilities to the catalog and opens as a draft. Nothing is allowed until you publish."
    >
      <ul className="grid gap-3 sm:grid-cols-2">
        {STARTERS.map(({ id, title, description }) => (
          <li key={id} className="flex flex-col gap-1 rounded-lg border p-4">
            <h3 className="font-semibold">{title}</h3>
            <p className="grow text-muted">{description}</p>
            <Form action={start} values={{ starter: id }} className="mt-3">
              <SubmitButton variant="secondary" className="self-start" aria-label={`Use this starter: ${title}`}>
                Use this starter
              </SubmitButton>
            </Form>
          </li>
        ))}
      </ul>
    </Card>
  );
}
