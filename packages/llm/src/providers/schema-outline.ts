import type * as z from "zod";

type Node = z.core.JSONSchema.JSONSchema;

/**
 * Adds the reply's shape to a system prompt, for a server that does not show the schema to the model. The shape is
 * written as a TypeScript type, which models read well and which takes far fewer tokens than JSON Schema.
 */
export function withSchemaOutline(system: string, schema: object): string {
  const instruction = "Reply with one JSON object of this type, and nothing else. Give every key.";
  return `${system}\n\n${instruction}\n${outline(schema as Node)}`;
}

/** Removes the descriptions from a schema that only constrains the reply, because the outline already has them. */
export function withoutDescriptions(schema: object): object {
  // A property that is called "description" has an object as its value, so it stays.
  return JSON.parse(JSON.stringify(schema), (key, value: unknown) =>
    key === "description" && typeof value === "string" ? undefined : value,
  );
}

function outline(node: Node): string {
  return node.description ? `${typeOf(node)} /* ${node.description} */` : typeOf(node);
}

function typeOf({ type, anyOf, enum: values, items, properties }: Node): string {
  if (anyOf) return anyOf.map(outline).join(" | ");
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  if (items) return `Array<${outline(items as Node)}>`;
  if (!properties) return [type].flat().join(" | ");
  const keys = Object.entries(properties).map(([key, value]) => `"${key}": ${outline(value as Node)}`);
  return `{${keys.join(", ")}}`;
}
