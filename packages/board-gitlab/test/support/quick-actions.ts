import MarkdownIt from "markdown-it";

const parser = new MarkdownIt({ html: true });
const ACTION = /^\/(close|reopen|label|assign|confidential|move|shrug)(?: .*)?\s*$/i;

/** The numbers of the lines that are in a top-level paragraph. Text between two `>>>` lines is a quote. */
function paragraphLines(lines: string[]): Set<number> {
  const found = new Set<number>();
  let from = 0;
  while (from < lines.length) {
    const blocks = parser
      .parse(lines.slice(from).join("\n"), {})
      .filter(({ level, map }) => level === 0 && map);
    const quote = blocks.find(({ map }) => lines[from + map[0]] === ">>>");
    for (const { type, map } of quote ? blocks.slice(0, blocks.indexOf(quote)) : blocks) {
      if (type === "paragraph_open") for (let line = map[0]; line < map[1]; line++) found.add(from + line);
    }
    from = (quote && lines.indexOf(">>>", from + quote.map[0] + 1) + 1) || lines.length;
  }
  return found;
}

/** What GitLab stores of a text, and the actions that it takes out of it. */
export function extractActions(text: string): { stored: string; actions: string[] } {
  const lines = text.replaceAll("\r", "").split("\n");
  const inParagraph = lines.some((line) => ACTION.test(line)) ? paragraphLines(lines) : new Set();
  const runs = (line: string, index: number) => inParagraph.has(index) && ACTION.test(line);
  return {
    stored: lines
      .filter((line, index) => !runs(line, index))
      .join("\n")
      .trimEnd(),
    actions: lines.filter(runs),
  };
}
