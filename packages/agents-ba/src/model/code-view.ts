import { type Codebase, CodebaseError, type RankedFile } from "@joan-agents/codebase";
import { type Brief, maskSecrets } from "@joan-agents/core";
import { asData } from "@joan-agents/llm";

const LISTED_FILES = 8;
const SHOWN_FILES = 3;
const SHOWN_LINES = 60;

/** The lines round the definition that best matches the task, or else the start of the file. */
async function excerptOf(
  codebase: Codebase,
  { path, symbols }: RankedFile,
  maxTokens: number,
): Promise<string[]> {
  try {
    // Masked whole, since a secret that spans lines is not recognised from its middle.
    const lines = maskSecrets((await codebase.read(path, { maxCharacters: 2 ** 20 })).text).split("\n");
    const name = symbols[0]?.split(".").at(-1);
    const mentions = (line: string): boolean => name !== undefined && line.includes(name);
    const defined = lines.findIndex((line) => mentions(line) && DEFINITION.test(line));
    const start = Math.max(0, (defined >= 0 ? defined : lines.findIndex(mentions)) - 5);
    const shown = lines.slice(start, start + SHOWN_LINES);
    const source = `${path}, lines ${start + 1}-${start + shown.length} of ${lines.length}`;
    return [asData(source, shown.join("\n"), { maxTokens })];
  } catch (error) {
    // The file has changed since it was ranked. The verdict does not depend on it.
    if (error instanceof CodebaseError) return [];
    throw error;
  }
}

const DEFINITION = /\b(?:class|def|fn|func|function|interface|struct|enum|trait|type|const|public|private)\b/;

/** A short view of the code that a task most likely touches, as data blocks. Empty when nothing matches. */
export async function codeView(
  codebase: Codebase,
  task: Brief["task"],
  maxTokens: number,
): Promise<string[]> {
  const files = await codebase.rank(task, { top: LISTED_FILES });
  if (files.length === 0) return [];
  const share = Math.floor(maxTokens / (SHOWN_FILES + 1));
  const list = files.map(({ path, symbols }) =>
    symbols.length > 0 ? `${path}: ${symbols.join(", ")}` : path,
  );
  const excerpts = await Promise.all(
    files.slice(0, SHOWN_FILES).map((file) => excerptOf(codebase, file, share)),
  );
  return [
    asData("files that match the task, best first", list.join("\n"), { maxTokens: share }),
    ...excerpts.flat(),
  ];
}
