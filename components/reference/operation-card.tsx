import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import type { Operation } from "@/lib/contracts/openapi/operations";
import { FieldTable, SchemaLink } from "./field-table";

export function OperationCard({ operation }: { operation: Operation }): ReactNode {
  const { method, path, summary, description, parameters, request, response, refusals } = operation;
  const rows = parameters.map(({ name, in: place, description }) => ({
    name,
    type: place,
    isRequired: place === "path",
    description,
  }));
  return (
    <Card title={summary} flush>
      <div className="flex flex-col gap-3 border-b p-4">
        <p className="flex flex-wrap items-center gap-2 font-mono text-code wrap-anywhere">
          <Badge tone="accent">{method}</Badge>
          {path}
        </p>
        <p>{description}</p>
        <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-1.5 [&>dt]:text-muted">
          <dt>Takes</dt>
          <dd>{request ? <SchemaLink name={request} /> : "No body"}</dd>
          <dt>Answers</dt>
          <dd>
            <SchemaLink name={response} />
          </dd>
          <dt>Refuses</dt>
          <dd className="font-mono text-code">{refusals.join(", ")}</dd>
        </dl>
      </div>
      <FieldTable label={`Parameters: ${summary}`} rows={rows} />
    </Card>
  );
}
