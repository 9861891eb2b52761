import { InputError } from "@joan-agents/core";
import { isRecord } from "@joan-agents/core/internal";
import { parseDocument } from "yaml";

/** The keys and values of a file's front matter. Every scalar is text or null. */
export function parseFrontMatter(file: string, source: string): Record<string, unknown> {
  // Without "failsafe", the id 1.10 would become 1.1. Backlog.md writes `@name` unquoted, which YAML reserves.
  const document = parseDocument(source, { schema: "failsafe", customTags: ["null"], logLevel: "silent" });
  const error = document.errors.find(({ code }) => code !== "BAD_SCALAR_START");
  if (error) {
    const line = (error.linePos?.[0].line ?? 0) + 1;
    throw new InputError(
      `${file}, line ${line}: the front matter is not valid YAML. Put quotes around a value that holds ": ".`,
    );
  }
  const matter: unknown = document.toJS();
  return isRecord(matter) ? matter : {};
}
