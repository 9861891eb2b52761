import { distance } from "fastest-levenshtein";
import * as z from "zod";
import { InputError } from "../errors.js";

/** Keys of Joan's prompt-based agents, which share the file. They are ignored without a warning. */
const JOAN_KEYS = /^(settings\.(webhooks?|models\.(dev|ops|reviewer))|agents\.(devs|ops|reviewer))$/;
const SECRET_KEY = /^(apikey|authtoken|token|password)$/;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)$/;
const MAX_KEY_LENGTH = 64;
const MAX_WARNINGS = 10;

/** What is left of a key when its case and separators do not count. */
export const foldKey = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, "");

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function unwrap(schema: z.core.$ZodType): z.core.$ZodType {
  const isWrapper =
    schema instanceof z.ZodOptional ||
    schema instanceof z.ZodNullable ||
    schema instanceof z.ZodDefault ||
    schema instanceof z.ZodPrefault;
  return isWrapper ? unwrap(schema.unwrap()) : schema;
}

function closest(key: string, known: string[]): string | undefined {
  if (key.length > MAX_KEY_LENGTH) return undefined;
  const folded = foldKey(key);
  const maxEdits = folded.length <= 3 ? 1 : folded.length <= 10 ? 2 : 3;
  return known
    .map((name) => ({ name, edits: distance(folded, foldKey(name)) }))
    .filter(({ edits }) => edits <= maxEdits)
    .sort((a, b) => a.edits - b.edits)[0]?.name;
}

/** The paths of a schema's keys, such as `settings.models.ba`. */
function pathsOf(schema: z.core.$ZodType, prefix = ""): string[] {
  const inner = unwrap(schema);
  if (!(inner instanceof z.ZodObject)) return [];
  return Object.entries(inner.shape).flatMap(([key, child]) => [
    prefix + key,
    ...pathsOf(child, `${prefix}${key}.`),
  ]);
}

function readScalar(text: string, schema: z.core.$ZodType): unknown {
  const word = text.trim().toLowerCase();
  if (schema instanceof z.ZodNumber && DECIMAL.test(word)) return Number(word);
  if (schema instanceof z.ZodUnion) return DECIMAL.test(word) ? Number(word) : word;
  if (schema instanceof z.ZodBoolean && (word === "true" || word === "false")) return word === "true";
  if (schema instanceof z.ZodEnum && schema.options.includes(word)) return word;
  return text;
}

/**
 * Reads a config as its author meant it: keys and choices in another case, numbers and booleans in quotes, one
 * item for a list, `null` for an absent key. What it cannot read it leaves for the schema to refuse.
 */
export function normalise(config: unknown, root: z.ZodObject): { value: unknown; warnings: string[] } {
  const warnings: string[] = [];
  const pathsByKey = new Map<string, string[]>();
  for (const path of pathsOf(root)) {
    const key = foldKey(path.slice(path.lastIndexOf(".") + 1));
    pathsByKey.set(key, [...(pathsByKey.get(key) ?? []), path]);
  }

  function warnOfUnknown(key: string, prefix: string, siblings: string[]): void {
    const path = prefix + key;
    if (warnings.length === MAX_WARNINGS || JOAN_KEYS.test(path)) return;
    if (SECRET_KEY.test(foldKey(key))) {
      warnings.push(`"${path}" is ignored, because secrets come only from the environment. Remove it.`);
      return;
    }
    const misplaced = pathsByKey.get(foldKey(key)) ?? [];
    const sibling = closest(key, siblings);
    const meant = sibling ? prefix + sibling : misplaced.length === 1 ? misplaced[0] : undefined;
    if (meant) warnings.push(`"${path}" is not a known key, and is ignored. Did you mean "${meant}"?`);
  }

  function readObject(given: Record<string, unknown>, { shape }: z.ZodObject, prefix: string): unknown {
    // The keys beside "module" are a custom board's own.
    if (prefix === "board." && typeof given.module === "string") return given;
    const known = Object.keys(shape);
    const entries = new Map<string, unknown>();
    for (const [written, value] of Object.entries(given)) {
      const key = known.find((name) => foldKey(name) === foldKey(written));
      if (key === undefined) {
        warnOfUnknown(written, prefix, known);
        entries.set(written, value);
      } else if (entries.has(key)) {
        throw new InputError(`"${prefix}${key}" is given twice, in different spellings. Remove one.`);
      } else if (value !== null || z.safeParse(shape[key], null).success) {
        entries.set(key, read(value, shape[key], `${prefix}${key}.`));
      }
    }
    return Object.fromEntries(entries);
  }

  function read(value: unknown, wrapped: z.core.$ZodType, prefix: string): unknown {
    const schema = unwrap(wrapped);
    if (schema instanceof z.ZodObject && isRecord(value)) return readObject(value, schema, prefix);
    if (schema instanceof z.ZodRecord && isRecord(value)) {
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key, read(item, schema.valueType, `${prefix}${key}.`)]),
      );
    }
    if (schema instanceof z.ZodArray && !isRecord(value)) {
      return (Array.isArray(value) ? value : [value]).map((item) => read(item, schema.element, prefix));
    }
    if (schema instanceof z.ZodString && Number.isSafeInteger(value)) return String(value);
    return typeof value === "string" ? readScalar(value, schema) : value;
  }

  return { value: read(config, root, ""), warnings };
}
