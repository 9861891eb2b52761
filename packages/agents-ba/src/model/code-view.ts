import type { Codebase } from "@joan-agents/codebase";
import type { Brief } from "@joan-agents/core";
import { asData } from "@joan-agents/llm";

const LISTED_FILES = 8;
const SHOWN_FILES = 3;
const PASSAGES_PER_FILE = 2;

/** A short view of the code that a task most likely touches, as data blocks. Empty when nothing matches. */
export async function codeView(
  codebase: Codebase,
  task: Brief["task"],
  maxTokens: number,
): Promise<string[]> {
  const files = await codebase.rank(task, { top: LISTED_FILES, passages: SHOWN_FILES });
  if (files.length === 0) return [];
  const share = Math.floor(maxTokens / (SHOWN_FILES + 1));
  const list = files.map(({ path, symbols }) =>
    symbols.length > 0 ? `${path}: ${symbols.join(", ")}` : path,
  );
  const code = files.flatMap(({ path, passages = [] }) =>
    passages.slice(0, PASSAGES_PER_FILE).map(({ startLine, endLine, totalLines, text }, _, shown) =>
      asData(`${path}, lines ${startLine}-${endLine} of ${totalLines}`, text, {
        maxTokens: share / shown.length,
      }),
    ),
  );
  return [asData("files that match the task, best first", list.join("\n"), { maxTokens: share }), ...code];
}
