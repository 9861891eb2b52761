// A model sends each argument as a name and a string. The tool's zod schema says which type the string stands for.
import * as z from "zod";

const pairsSchema = z.array(z.object({ name: z.string(), value: z.unknown() }));

function fieldsOf(schema: z.ZodType | undefined): [name: string, field: z.ZodType][] {
  return schema && "shape" in schema ? Object.entries(schema.shape as Record<string, z.ZodType>) : [];
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** For a value that is invalid, it picks the reading of the right type, so that the tool's error names the real cause. */
function readValue(value: unknown, field: z.ZodType): unknown {
  const isEmpty = value === undefined || value === "";
  const readings = isEmpty ? [value, undefined, null] : [value, parseJson(String(value))];
  const index = readings.findIndex((reading) => field.safeParse(reading).success);
  if (index >= 0) return readings[index];
  const hasType = (reading: unknown): boolean =>
    !field.safeParse(reading).error?.issues.some(({ code }) => code === "invalid_type");
  return readings.find(hasType) ?? value;
}

/** Turns a list of pairs into the object that `schema` expects. Anything else, such as an object, is left as it is. */
export function argumentsFromPairs(args: unknown, schema: z.ZodType | undefined): unknown {
  const { data: pairs } = pairsSchema.safeParse(args);
  if (!pairs) return args;
  const values = new Map(pairs.map(({ name, value }) => [name, value]));
  for (const [name, field] of fieldsOf(schema)) values.set(name, readValue(values.get(name), field));
  return Object.fromEntries([...values].filter(([, value]) => value !== undefined));
}

/** The type of an argument, where it is more than a string or a number. */
function describeType(field: z.ZodType): string | undefined {
  const {
    $schema: _version,
    description: _description,
    ...type
  } = z.toJSONSchema(field, { io: "input", unrepresentable: "any" });
  const json = JSON.stringify(type);
  return /"(?:enum|const|array|object|boolean)"/.test(json) ? json : undefined;
}

/** Gives the arguments' names as `{path, glob?}`, and a note on each one that has a description or a special type. */
export function describeArguments(schema: z.ZodType): { names: string; notes: string[] } {
  const fields = fieldsOf(schema);
  const isOptional = (field: z.ZodType): boolean =>
    [undefined, null].some((none) => field.safeParse(none).success);
  return {
    names: `{${fields.map(([name, field]) => (isOptional(field) ? `${name}?` : name)).join(", ")}}`,
    notes: fields.flatMap(([name, field]) => {
      const inner = field instanceof z.ZodOptional || field instanceof z.ZodNullable ? field.unwrap() : field;
      const note = [field.description ?? (inner as z.ZodType).description, describeType(field)]
        .filter(Boolean)
        .join(" ");
      return note ? `\`${name}\`: ${note}` : [];
    }),
  };
}
