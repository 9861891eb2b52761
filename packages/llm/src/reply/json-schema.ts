import * as z from "zod";

type Node = z.core.JSONSchema.JSONSchema;

/** Providers want an object at the top, so any other reply is asked for under this key. */
export const WRAPPER_KEY = "reply";

/** Providers refuse these keywords. They are told to the model in words, and enforced when the reply is validated. */
const BOUNDS = {
  minimum: "at least",
  maximum: "at most",
  exclusiveMinimum: "more than",
  exclusiveMaximum: "less than",
  maxLength: "most characters:",
  minItems: "fewest items:",
  maxItems: "most items:",
  pattern: "matches",
} as const;

/**
 * The JSON Schema of a reply, in the subset that Anthropic, OpenAI and local servers all take: closed objects whose
 * keys are all required, `anyOf`, `enum` and no bounds. A key that the model may leave empty must be nullable.
 */
export function portableSchema(schema: z.ZodType): { jsonSchema: object; wrapped: boolean } {
  const root = simplify(z.toJSONSchema(schema, { io: "input", cycles: "throw" }));
  const wrapped = root.type !== "object";
  return { jsonSchema: wrapped ? closedObject({ [WRAPPER_KEY]: root }) : root, wrapped };
}

function simplify(node: Node): Node {
  const description = [node.description, describeBounds(node)].filter(Boolean).join(" ");
  return { ...structureOf(node), ...(description && { description }) };
}

function structureOf(node: Node): Node {
  const choices = node.anyOf ?? node.oneOf;
  if (choices) return { anyOf: choices.map(simplify) };
  if (node.properties) {
    const entries = Object.entries(node.properties).map(([key, value]) => [key, simplify(value as Node)]);
    return closedObject(Object.fromEntries(entries));
  }
  if (node.type === "array" && node.items) return { type: "array", items: simplify(node.items as Node) };
  if (!node.type || node.type === "object" || node.type === "array") {
    throw new TypeError("A reply's schema cannot hold a record, a tuple, a reference or an untyped value.");
  }
  const values = node.const === undefined ? node.enum : [node.const];
  return { type: node.type, ...(values && { enum: values }) };
}

function closedObject(properties: Record<string, Node>): Node {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

function describeBounds(node: Node): string {
  const bounds = Object.entries(BOUNDS).flatMap(([keyword, words]) => {
    const value = node[keyword];
    // Zod gives every integer the bounds of a safe one.
    const implied = typeof value === "number" && Math.abs(value) === Number.MAX_SAFE_INTEGER;
    return value === undefined || implied ? [] : [`${words} ${value}`];
  });
  return bounds.length > 0 ? `(${bounds.join("; ")})` : "";
}
