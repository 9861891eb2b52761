// The Answers section of a verdict, a plan and a brief.
import { safeBlocks, safeLine } from "../markdown/safe.js";
import { parseBlocks, splitLines } from "../markdown/tree.js";
import { maskSecrets } from "../secrets.js";
import { questionParagraph } from "./list.js";
import { questionsShownIn, type Reply } from "./replies.js";

const quoted = (markdown: string): string => markdown.replace(/^/gm, "> ");

/** A reply as safe Markdown, in which quotes are still quotes, images are links, and every number stays as written. */
function safeReply(reply: string): string {
  const text = maskSecrets(reply);
  const lines = splitLines(text);
  const blocks = parseBlocks(text).map(({ type, detail, children, lines: range }) => {
    const source = lines.slice(...range).join("");
    if (type === "fence" || type === "code_block") return safeBlocks(source);
    const linked = source.replace(/!(?=\[[^\]\n]{0,300}\]\()/g, "");
    if (type === "blockquote") return quoted(safeBlocks(linked));
    // Markdown would show the answers "1." and "3." as 1 and 2.
    const skipsNumbers =
      type === "ordered_list" &&
      children.some((item, index) => Number(item.detail) !== Number(detail || 1) + index);
    return safeBlocks(skipsNumbers ? linked.replace(/^(\d+)(?=[.)])/gm, "$1\\") : linked);
  });
  return blocks.filter(Boolean).join("\n\n");
}

function renderReply({ author, text, questions }: Reply): string {
  const repeated = questionsShownIn(text, questions);
  return [
    ...questions.filter((question) => !repeated.includes(question)).map(questionParagraph),
    `${safeLine(author)} ${questions.length > 0 ? "answered" : "also wrote"}:`,
    quoted(safeReply(text)),
  ].join("\n\n");
}

/** Each reply whole, below the questions that it settles. The heading is the caller's. Empty without replies. */
export function renderAnswers(replies: readonly Reply[]): string {
  return replies.map(renderReply).join("\n\n");
}
