import * as z from "zod";

type Node = z.core.JSONSchema.JSONSchema;

/** Providers want an object at the top, so any other reply is asked for under this key. */
export const WRAPPER_KEY = "reply";

/** Some servers refuse these keywords, and none shows them to the model, so each description states them in words. */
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

/** llama.cpp, which is also inside Ollama, cannot compile a grammar that repeats anything this often. */
const MAX_REPEATS = 2000;
/** A grammar can bound only whole numbers, so a number from 0 to 1 is offered as a choice of these. */
const TWENTIETHS = Array.from({ length: 21 }, (_, at) => at / 20);
/** An anchored pattern that matches no quote or backslash, which a grammar would put into the JSON unescaped. */
const PLAIN_PATTERN = /^\^[\w ()|[\]{},?+*-]+\$$/;

interface ReplySchemas {
  jsonSchema: object;
  boundedSchema: object;
  wrapped: boolean;
}

/**
 * A reply's JSON Schema, in the subset that Anthropic, OpenAI and local servers all take: closed objects whose keys
 * are all required, `anyOf` and `enum`. A key that the model may leave empty must be nullable. `boundedSchema` adds
 * the bounds that a grammar can enforce.
 */
export function replySchemas(schema: z.ZodType): ReplySchemas {
  const full = z.toJSONSchema(schema, { io: "input", cycles: "throw" });
  const wrapped = full.type !== "object";
  const root = wrapped ? closedObject({ [WRAPPER_KEY]: full }) : full;
  return {
    jsonSchema: simplify(root, () => ({})),
    boundedSchema: simplify(root, grammarBounds),
    wrapped,
  };
}

/** Takes every bound out of a `boundedSchema` but `minItems: 1`, the only one that Claude's API accepts. */
export function withNonEmptyLists(schema: object): object {
  const keep = ({ type, enum: values, anyOf, items, properties, description, minItems }: Node): Node => ({
    ...(properties && closedObject(mapValues(properties, keep))),
    type,
    enum: values,
    anyOf: anyOf?.map(keep),
    items: items && keep(items as Node),
    minItems: minItems ? 1 : undefined,
    description,
  });
  return keep(schema as Node);
}

function mapValues(properties: object, change: (node: Node) => Node): Record<string, Node> {
  return Object.fromEntries(Object.entries(properties).map(([key, node]) => [key, change(node)]));
}

function simplify(node: Node, boundsOf: (node: Node) => Node): Node {
  const description = [node.description, describeBounds(node)].filter(Boolean).join(" ");
  const structure = structureOf(node, (child) => simplify(child, boundsOf));
  return { ...structure, ...boundsOf(node), ...(description && { description }) };
}

function structureOf(node: Node, visit: (child: Node) => Node): Node {
  const choices = node.anyOf ?? node.oneOf;
  if (choices) return { anyOf: choices.map(visit) };
  if (node.properties) return closedObject(mapValues(node.properties, visit));
  if (node.type === "array" && node.items) return { type: "array", items: visit(node.items as Node) };
  if (!node.type || node.type === "object" || node.type === "array") {
    throw new TypeError("A reply's schema cannot hold a record, a tuple, a reference or an untyped value.");
  }
  const values = node.const === undefined ? node.enum : [node.const];
  return { type: node.type, ...(values && { enum: values }) };
}

function grammarBounds(node: Node): Node {
  const bounds: Node = {};
  for (const keyword of ["minLength", "maxLength", "minItems", "maxItems"] as const) {
    const value = node[keyword];
    if (value !== undefined && value < MAX_REPEATS) bounds[keyword] = value;
  }
  for (const keyword of ["minimum", "maximum"] as const) {
    if (isStated(node[keyword])) bounds[keyword] = node[keyword];
  }
  if (node.type === "number" && node.minimum === 0 && node.maximum === 1) bounds.enum = TWENTIETHS;
  const pattern = node.pattern?.replaceAll("\\d", "[0-9]");
  if (pattern && PLAIN_PATTERN.test(pattern)) bounds.pattern = pattern;
  return bounds;
}

/** Zod gives every integer the bounds of a safe one, which say nothing. */
function isStated(bound: unknown): boolean {
  return bound !== undefined && Math.abs(Number(bound)) !== Number.MAX_SAFE_INTEGER;
}

function closedObject(properties: Record<string, Node>): Node {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

function describeBounds(node: Node): string {
  const bounds = Object.entries(BOUNDS)
    .filter(([keyword]) => isStated(node[keyword]))
    .map(([keyword, words]) => `${words} ${node[keyword]}`);
  return bounds.length > 0 ? `(${bounds.join("; ")})` : "";
}
