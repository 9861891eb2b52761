import { type Line, linesOf } from "../text/lines.js";
import { sentencesOf } from "../text/words.js";
import { listedIn } from "./criteria.js";
import { withoutStockText } from "./form.js";

/** What the rules see in a task's title and description. */
export interface ParsedTask {
  /** Without a prefix such as `[Feature]:`. */
  title: string;
  /** What the author wrote, without a form's own text. */
  lines: Line[];
  /** The sentences of those lines, outside code, quotes and asides. */
  sentences: Line[];
  /** What the author listed as acceptance criteria. */
  listed: string[];
  hasCode: boolean;
}

const TITLE_PREFIX =
  /^(?:\[[^\]]{1,20}\]:? ?|(?:bug|feat(?:ure)?(?: request)?|enh|fix|todo)(?:\([\w -]{1,20}\))?: )+/i;

export function parseTask(task: { title: string; description: string }): ParsedTask {
  const title = task.title.slice(0, 1000).replace(/\s+/g, " ").trim();
  const allLines = linesOf(task.description);
  const lines = withoutStockText(allLines);
  const sentences = lines
    .filter(({ form, section }) => !["label", "code", "quote"].includes(form) && section !== "aside")
    .flatMap((line) => sentencesOf(line.text).map((text) => ({ ...line, text })));
  return {
    title: title.replace(TITLE_PREFIX, "") || title,
    lines,
    sentences,
    listed: listedIn(task.description, allLines, lines),
    hasCode: lines.some(({ form, section }) => form === "code" && section !== "aside"),
  };
}
