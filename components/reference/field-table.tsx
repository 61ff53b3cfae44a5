import type { ReactNode } from "react";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import type { JsonSchema } from "@/lib/contracts/openapi/document";

interface FieldRow {
  name: string;
  type: ReactNode;
  isRequired: boolean;
  description: string | undefined;
}

export function SchemaLink({ name }: { name: string }): ReactNode {
  return (
    <a href={`#${name}`} className="link">
      {name}
    </a>
  );
}

function typeOf(schema: JsonSchema): string {
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" | ");
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  return schema.items ? `${typeOf(schema.items as JsonSchema)}[]` : [schema.type].flat().join(" | ");
}

/** An object's fields, with those of the objects inside it after each. */
export function fieldsOf({ properties = {}, required = [] }: JsonSchema, prefix: string = ""): FieldRow[] {
  return Object.entries(properties as Record<string, JsonSchema>).flatMap(([key, field]) => {
    const name = prefix + key;
    const type = field.$ref ? <SchemaLink name={field.$ref.split("/").at(-1)!} /> : typeOf(field);
    const inner = field.items ? fieldsOf(field.items as JsonSchema, `${name}[].`) : fieldsOf(field, `${name}.`);
    return [{ name, type, isRequired: required.includes(key), description: field.description }, ...inner];
  });
}

export function FieldTable({ label, rows }: { label: string; rows: FieldRow[] }): ReactNode {
  return (
    <Table
      label={label}
      className="table-fixed"
      head={
        <>
          <Th className="w-2/5">Name</Th>
          <Th>Meaning</Th>
        </>
      }
    >
      {rows.map(({ name, type, isRequired, description }) => (
        <Tr key={name} className="align-top">
          <Td className="font-mono text-code wrap-anywhere">
            {name}
            {!isRequired && <span className="font-sans text-xs text-muted"> optional</span>}
            <div className="text-xs text-muted">{type}</div>
          </Td>
          <Td>{description}</Td>
        </Tr>
      ))}
    </Table>
  );
}
