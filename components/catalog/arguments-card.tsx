import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import type { Json, JsonObject } from "@/lib/json/value";
import type { Capability } from "@/lib/policy/catalog";

const objectIn = (value: Json | undefined): JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value) ? value : {};

function typeOf({ enum: choices, type = "any", format }: JsonObject): string {
  if (Array.isArray(choices)) return choices.map((choice) => JSON.stringify(choice)).join(" | ");
  return `${[type].flat().join(" | ")}${typeof format === "string" ? ` (${format})` : ""}`;
}

/** The top-level arguments at a glance, then the schema in full. */
export function ArgumentsCard({ capability: { required_args, schema } }: { capability: Capability }): ReactNode {
  const properties = new Map(Object.entries(objectIn(schema?.properties)));
  const required = new Set([...required_args, ...(Array.isArray(schema?.required) ? schema.required.map(String) : [])]);
  const names = [...new Set([...required, ...properties.keys()])];
  return (
    <Card
      flush
      title="Arguments"
      description={
        schema
          ? "A request that does not fit the schema is blocked."
          : "There is no schema, so any further arguments are accepted."
      }
    >
      {names.length > 0 && (
        <Table
          label="Arguments"
          head={
            <>
              <Th>Name</Th>
              <Th>Type</Th>
              <Th className="max-sm:hidden">Description</Th>
            </>
          }
        >
          {names.map((name) => {
            const property = objectIn(properties.get(name));
            return (
              <Tr key={name}>
                <Td>
                  <code className="mr-2 text-code wrap-anywhere">
                    <MarkedText text={name} />
                  </code>
                  {required.has(name) && <Badge tone="accent">Required</Badge>}
                </Td>
                <Td className="font-mono text-code wrap-anywhere text-muted">
                  <MarkedText text={typeOf(property)} />
                </Td>
                <Td className="wrap-anywhere text-muted max-sm:hidden">
                  {typeof property.description === "string" && <MarkedText text={property.description} />}
                </Td>
              </Tr>
            );
          })}
        </Table>
      )}
      {names.length === 0 && !schema && <p className="p-4 text-muted">No argument is required.</p>}
      {schema && (
        <div className="flex flex-col gap-2 p-4 not-nth-2:border-t">
          <h3 className="text-code font-medium">JSON Schema</h3>
          <CodeBlock label="schema" testId="schema" text={JSON.stringify(schema, null, 2)} />
        </div>
      )}
    </Card>
  );
}
