import { applyEdits, modify } from "jsonc-parser";
import { parseJsonc } from "./jsonc.js";
import { foldKey, isRecord } from "./normalise.js";

/** Sets the key at a path such as `workflow.onlyTag`, and keeps the text's other keys, comments and layout. */
export function editConfig(text: string, path: string, value: unknown): string {
  const keys = path.split(".");
  const writtenKeys: string[] = [];
  let parent = parseJsonc(text).value;
  while (keys.length > 0 && isRecord(parent)) {
    const wanted = keys.shift() ?? "";
    const key = Object.keys(parent).find((written) => foldKey(written) === foldKey(wanted)) ?? wanted;
    writtenKeys.push(key);
    parent = parent[key];
  }
  if (keys.length === 0 && parent === value) return text;
  const nested = keys.reduceRight((inner, key) => ({ [key]: inner }), value);
  const indentation = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = {
    insertSpaces: !indentation.startsWith("\t"),
    tabSize: indentation.length,
    eol: text.includes("\r\n") ? "\r\n" : "\n",
  };
  return applyEdits(text, modify(text, writtenKeys, nested, { formattingOptions }));
}
