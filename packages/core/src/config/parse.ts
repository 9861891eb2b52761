import { getLocation, type ParseError, printParseErrorCode } from "jsonc-parser";
import type * as z from "zod";
import { InputError } from "../errors.js";
import { resolveWorkflow, sameName, type Workflow } from "../workflow/options.js";
import { parseJsonc } from "./jsonc.js";
import { isRecord, normalise } from "./normalise.js";
import { type Config, configSchema } from "./schema.js";

/** A config, and what its author should be told about it. */
export interface ParsedConfig {
  config: Config;
  warnings: string[];
}

const MAX_PROBLEMS_SHOWN = 10;

const EXPECTED: Record<string, string> = {
  string: "text in quotes",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list in [ ]",
  object: "an object in { }",
  record: "an object in { }",
};

const SYNTAX_HINTS: [start: RegExp, hint: string][] = [
  [/^['‘’“”]/, 'text needs straight double quotes (")'],
  [/^```/, "take out the lines of the code fence"],
  [/^#/, "a comment starts with //"],
  [/^\u00a0/, "there is a no-break space, as in text copied from a web page"],
];

function describeSyntaxError(text: string, { error, offset }: ParseError): string {
  const before = text.slice(0, offset);
  const key = getLocation(text, offset).path.filter(Boolean).join(".").slice(0, 100);
  const place = `line ${before.split("\n").length}, column ${offset - before.lastIndexOf("\n")}`;
  const [, hint] = SYNTAX_HINTS.find(([start]) => start.test(text.slice(offset, offset + 3))) ?? [];
  const cause =
    hint ??
    printParseErrorCode(error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
  return `Not valid JSON at ${place}${key && `, near "${key}"`}: ${cause}.`;
}

function parseJson(text: string): Record<string, unknown> {
  if (text.trim() === "") throw new InputError("The file is empty. Run `joan-agents init` to write it.");
  const { value, syntaxError } = parseJsonc(text);
  if (syntaxError === "too-deep") throw new InputError("The JSON is nested too deeply to be a config.");
  if (syntaxError) throw new InputError(describeSyntaxError(text, syntaxError));
  if (!isRecord(value)) throw new InputError("The file must hold one JSON object, in { }.");
  return value;
}

/** The rest of a sentence that starts with the key. It never repeats text, which could be a misplaced secret. */
function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  const found = typeof issue.input === "number" ? `, not ${issue.input}` : "";
  switch (issue.code) {
    case "invalid_type":
      return `must be ${EXPECTED[issue.expected] ?? issue.expected}${found}`;
    case "invalid_value":
      return `must be one of ${issue.values.map((value) => JSON.stringify(value)).join(", ")}`;
    case "too_small":
      if (issue.origin === "string") return "must not be empty";
      return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}${found}`;
    case "too_big":
      return `must be at most ${issue.maximum}${found}`;
    default:
      return undefined;
  }
}

/** If two columns or two tags had the same name, a task could never leave one for the other. */
function findNameClashes(config: Config): string[] {
  const { columns, tags, onlyTag } = workflowOptions(config);
  const keyed = (group: string, names: object): [string, string][] =>
    Object.entries(names).map(([role, name]) => [`${group}.${role}`, name]);
  const tagNames = keyed("tags", tags);
  if (onlyTag) tagNames.push(["onlyTag", onlyTag]);
  return [keyed("columns", columns), tagNames].flatMap((names) =>
    names.flatMap(([key, name], at) => {
      const duplicate = names.slice(0, at).find(([, other]) => sameName(name, other));
      return duplicate
        ? [`"workflow.${duplicate[0]}" and "workflow.${key}" are both "${name}", and must differ.`]
        : [];
    }),
  );
}

/** The part of a config that `runAgents` and `boardClient` take as `workflow`, with the defaults filled in. */
export function workflowOptions({ workflow, settings }: Config): Workflow {
  const { definitionOfReady: _file, ...options } = workflow;
  const { maxClarificationRounds, maxPlanRevisions } = settings;
  return resolveWorkflow({ ...options, maxClarificationRounds, maxPlanRevisions });
}

/** Reads a config's text. Throws an `InputError` that names the keys whose values are wrong. */
export function parseConfig(text: string): ParsedConfig {
  const { value, warnings } = normalise(parseJson(text), configSchema);
  const { data: config, error } = configSchema.safeParse(value, { error: describeIssue, jitless: true });
  const problems = config
    ? findNameClashes(config)
    : error.issues.map(({ path, message }) => `"${path.join(".")}" ${message}.`);
  if (!config || problems.length > 0) {
    throw new InputError([...problems, ...warnings].slice(0, MAX_PROBLEMS_SHOWN).join("\n"));
  }
  return { config, warnings };
}
