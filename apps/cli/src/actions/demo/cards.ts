import { style } from "../../output/style.js";
import { indent } from "../../output/text.js";

/** A comment or a command's output, set off from the narration. */
export function card(title: string, text: string): string {
  const lines = text.split(/\n+/).map((line) => `${style.dim("│")} ${line}`);
  return indent([`${style.dim("┌")} ${style.cyan(title)}`, ...lines].join("\n"));
}

/** The first heading of a Markdown document and the named sections, with a last line that counts the others. */
export function excerpt(markdown: string, headings: string[]): string {
  const [opening = "", ...sections] = markdown.split(/^(?=## )/m);
  const shown = sections.filter((section) => headings.some((name) => section.startsWith(`## ${name}`)));
  const rest = style.dim(`… and ${sections.length - shown.length} more sections`);
  return [...opening.split("\n\n", 2), ...shown, rest].join("\n");
}
