// Reads a page of the manual as a reader sees it.
import { readFileSync } from "node:fs";
import MarkdownIt from "markdown-it";

const parser = new MarkdownIt({ html: true });

export const tokensOf = (page: string) =>
  parser.parse(readFileSync(new URL(`../../${page}`, import.meta.url), "utf8"), {});

/** A heading, a paragraph or a table's row. Its lists hold the text of its code spans. */
export interface Entry {
  kind: "heading" | "paragraph" | "row";
  text: string;
  /** What it is about: the spans of a heading, or of a row's first cell. */
  names: string[];
  spans: string[];
  /** The headings above it, the outermost first. */
  headings: Entry[];
}

export function entriesOf(page: string): Entry[] {
  const entries: Entry[] = [];
  let headings: Entry[] = [];
  const tokens = tokensOf(page);
  for (const [index, { type, content: text, children }] of tokens.entries()) {
    if (type !== "inline") continue;
    const spans = (children ?? []).flatMap((child) => (child.type === "code_inline" ? child.content : []));
    const opening = tokens[index - 1];
    if (opening?.type === "heading_open") {
      const above = headings.slice(0, Number(opening.tag.slice(1)) - 1);
      const heading: Entry = { kind: "heading", text, names: spans, spans, headings: above };
      headings = [...above, heading];
      entries.push(heading);
    } else if (opening?.type === "paragraph_open") {
      entries.push({ kind: "paragraph", text, names: [], spans, headings });
    } else if (tokens[index - 2]?.type === "tr_open") {
      const names = opening?.type === "td_open" ? [...spans] : [];
      entries.push({ kind: "row", text, names, spans, headings });
    } else {
      entries.at(-1)?.spans.push(...spans);
    }
  }
  return entries;
}

/** One thing that a tutorial has its reader do. */
export type Step = { file: string; content: string } | { commands: string; output?: string };

/** A block such as `js board.js` is a file to save. An `sh` block is run, and a `text` block after it is its output. */
export function stepsOf(page: string): Step[] {
  const blocks = tokensOf(page).filter(({ type }) => type === "fence");
  return blocks.flatMap(({ info, content }, index): Step[] => {
    const [language, file] = info.split(" ");
    if (file) return [{ file, content }];
    const next = blocks[index + 1];
    const output = next?.info === "text" ? next.content : undefined;
    return language === "sh" ? [{ commands: content, output }] : [];
  });
}

/** Each tutorial, and the folder that holds its files. */
export const TUTORIALS = [
  { page: "docs/getting-started/sdk.md", folder: "examples/sdk" },
  { page: "docs/guides/adapter-tutorial.md", folder: "examples/file-board" },
];
