import { z } from "zod";
import { type Operation, OPERATIONS, type SchemaName, SCHEMAS } from "./operations";
import { type Refusal, REFUSALS, REFUSALS_OF_ANY_BODY, REFUSALS_OF_ANY_REQUEST, statusOf } from "./refusals";

export const OPENAPI_PATH = "/openapi.json";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

// Read as input, an answer's object stays open, so that a generated client accepts fields that are added later.
const CONVERSION = { target: "draft-2020-12", io: "input", unrepresentable: "any" } as const;
const RETRY_AFTER = { "Retry-After": { description: "Seconds to wait.", schema: { type: "integer" } } };

function pointerTo(name: string): string {
  return `#/components/schemas/${name}`;
}

function withoutHeading({ $schema, $id, ...schema }: JsonSchema): JsonSchema {
  return schema;
}

export function namedSchemas(): Record<string, JsonSchema> {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(SCHEMAS)) registry.add(schema, { id });
  const { schemas } = z.toJSONSchema(registry, { ...CONVERSION, uri: pointerTo });
  return Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, withoutHeading(schema)]));
}

function jsonOf(name: SchemaName): object {
  return { "application/json": { schema: { $ref: pointerTo(name) } } };
}

function problemResponse(status: number, codes: Refusal[]): object {
  const schema = { allOf: [{ $ref: pointerTo("Problem") }, { type: "object", properties: { code: { enum: codes } } }] };
  return {
    description: codes.map((code) => `- \`${code}\`: ${REFUSALS[code]}`).join("\n"),
    ...((status === 429 || status === 503) && { headers: RETRY_AFTER }),
    content: { "application/problem+json": { schema } },
  };
}

function describe({ id, summary, description, parameters, request, response, refusals }: Operation): object {
  const codes = [...refusals, ...REFUSALS_OF_ANY_REQUEST, ...(request ? REFUSALS_OF_ANY_BODY : [])];
  const problems = [...new Set(codes.map(statusOf))].map((status) => [
    status,
    problemResponse(
      status,
      codes.filter((code) => statusOf(code) === status),
    ),
  ]);
  return {
    operationId: id,
    summary,
    description,
    parameters: parameters.map(({ schema = z.string(), ...parameter }) => ({
      ...parameter,
      required: parameter.in === "path",
      schema: withoutHeading(z.toJSONSchema(schema, CONVERSION)),
    })),
    ...(request && { requestBody: { required: true, content: jsonOf(request) } }),
    responses: { 200: { description: response, content: jsonOf(response) }, ...Object.fromEntries(problems) },
  };
}

/** The agent API in OpenAPI 3.1, made from the schemas that parse its requests and type its answers. */
export function openApiDocument(serverUrl: string): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const operation of OPERATIONS)
    (paths[operation.path] ??= {})[operation.method.toLowerCase()] = describe(operation);
  return {
    openapi: "3.1.0",
    info: {
      title: "Countersign agent API",
      version: "1",
      description: "Ask before an action, wait for a person where the rules want one, and report how it ended.",
    },
    servers: [{ url: serverUrl }],
    security: [{ agentKey: [] }],
    paths,
    components: {
      securitySchemes: { agentKey: { type: "http", scheme: "bearer", description: "An agent's API key." } },
      schemas: namedSchemas(),
    },
  };
}
