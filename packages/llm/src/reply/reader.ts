import type * as z from "zod";
import { portableSchema, WRAPPER_KEY } from "./json-schema.js";
import { type Reading, readJson } from "./read-json.js";

const MOST_ISSUES = 12;

/** What to ask a model for, and how to read what it sends. */
export interface ReplyReader<T> {
  jsonSchema: object;
  read(text: string): Reading<T>;
}

/** Every task asks for the same schema, and converting it takes longer than all the rest of a prompt. */
const converted = new WeakMap<z.ZodType, ReturnType<typeof portableSchema>>();

export function replyReader<T>(schema: z.ZodType<T>, offer: z.ZodType): ReplyReader<T> {
  const { jsonSchema, wrapped } = converted.get(offer) ?? portableSchema(offer);
  converted.set(offer, { jsonSchema, wrapped });
  return {
    jsonSchema,
    read(text) {
      const json = readJson(text);
      if ("fault" in json) return json;
      const result = schema.safeParse(wrapped ? unwrap(json.value) : json.value);
      return result.success ? { value: result.data } : { fault: describe(result.error.issues) };
    },
  };
}

/** A server that does not enforce the schema may leave the wrapper out, which loses nothing. */
function unwrap(value: unknown): unknown {
  return typeof value === "object" && value !== null && WRAPPER_KEY in value ? value[WRAPPER_KEY] : value;
}

function describe(issues: readonly z.core.$ZodIssue[]): string {
  const shown = issues
    .slice(0, MOST_ISSUES)
    .map(({ path, message }) => `${path.join(".") || "the object"}: ${message.slice(0, 200)}`);
  const more = issues.length > MOST_ISSUES ? `; and ${issues.length - MOST_ISSUES} more` : "";
  return `The reply did not fit the schema (${shown.join("; ")}${more}).`;
}
