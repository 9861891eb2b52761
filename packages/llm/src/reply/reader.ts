import type * as z from "zod";
import { replySchemas, WRAPPER_KEY } from "./json-schema.js";
import { type Reading, readJson } from "./read-json.js";
import { trimToBounds } from "./trim.js";

const MAX_ISSUES = 12;

/** What to ask a model for, and how to read what it sends. */
interface ReplyReader<T> {
  jsonSchema: object;
  boundedSchema: object;
  read(text: string): Reading<T>;
}

interface ReaderOptions {
  offer: z.ZodType;
  trim: boolean;
  normalise: ((reply: unknown) => unknown) | undefined;
  warn: ((message: string) => void) | undefined;
}

export function replyReader<T>(
  schema: z.ZodType<T>,
  { offer, trim, normalise, warn }: ReaderOptions,
): ReplyReader<T> {
  const { jsonSchema, boundedSchema, wrapped } = replySchemas(offer);
  return {
    jsonSchema,
    boundedSchema,
    read(text) {
      const json = readJson(text);
      if ("problem" in json) return json;
      const sent = wrapped || normalise ? unwrap(json.value) : json.value;
      const reply = normalise ? normalise(sent) : sent;
      const result = schema.safeParse(reply);
      if (result.success) return { value: result.data };
      const problems = describe(result.error.issues);
      const trimmed = trim ? trimToBounds(schema, reply) : undefined;
      if (!trimmed) return { problem: `The reply did not fit the schema (${problems}).` };
      warn?.(`A model's reply was trimmed to fit its schema (${problems}).`);
      return trimmed;
    },
  };
}

/** A server that does not enforce the schema may leave the wrapper out, which loses nothing. */
function unwrap(value: unknown): unknown {
  return typeof value === "object" && value !== null && WRAPPER_KEY in value ? value[WRAPPER_KEY] : value;
}

function describe(issues: readonly z.core.$ZodIssue[]): string {
  const shown = issues
    .slice(0, MAX_ISSUES)
    .map(({ path, message }) => `${path.join(".") || "the object"}: ${message.slice(0, 200)}`);
  const more = issues.length > MAX_ISSUES ? `; and ${issues.length - MAX_ISSUES} more` : "";
  return shown.join("; ") + more;
}
