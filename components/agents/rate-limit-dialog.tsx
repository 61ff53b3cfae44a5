import type { ReactNode } from "react";
import { Select, TextField } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { RevisionField } from "@/components/ui/revision-field";
import type { Action } from "@/lib/contracts/action";
import { MAX_RATE, PERIOD_SECONDS, type RateLimit } from "@/lib/contracts/rate-limit";

interface RateLimitDialogProps {
  name: string;
  limit: RateLimit | null;
  revision: string;
  action: Action<FormData, unknown>;
}

export function RateLimitDialog({ name, limit, revision, action }: RateLimitDialogProps): ReactNode {
  return (
    <FormDialog
      trigger={{ size: "small", children: "Rate limit", "aria-label": `Rate limit of ${name}` }}
      title={`Limit the requests of ${name}`}
      description="Past the limit, new requests are turned away until there is room. Approvals already asked for go on. Each instance of the server counts by itself."
      submitLabel="Save"
      action={action}
      values={{ name }}
    >
      <RevisionField revision={revision} />
      <div className="grid grid-cols-2 gap-3">
        <TextField
          label="Requests"
          name="requests"
          type="number"
          min={1}
          max={MAX_RATE}
          defaultValue={limit?.requests}
          hint="Leave empty for no limit."
        />
        <Select label="Per" name="per" defaultValue={limit?.per ?? "minute"}>
          {Object.keys(PERIOD_SECONDS).map((period) => (
            <option key={period}>{period}</option>
          ))}
        </Select>
      </div>
    </FormDialog>
  );
}
