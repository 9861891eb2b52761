// Where the stories, list items and tables of a Markdown document lie.
import type { parser } from "@joan-agents/core/internal";
import { MARKDOWN_SYNTAX } from "./sources.js";
import { withPlainSpaces } from "./text.js";

/** The lines from `start` up to `end`, counted from 0. */
interface LineRange {
  start: number;
  end: number;
}

/** A list item. `box` is the mark in its checkbox, and is empty when the box is. */
export interface Item extends LineRange {
  level: number;
  title: string;
  box?: string;
  isOptional: boolean;
  heading: string;
}

/** A heading and the text below it. It is a story when it has acceptance criteria of its own. */
interface Section extends LineRange {
  rank: number;
  title: string;
  bodyStart: number;
  isStory?: boolean;
  startsWithProse?: boolean;
}

interface Table extends LineRange {
  rows: { line: number; cells: string[] }[];
}

type Tokens = ReturnType<ReturnType<typeof parser>["parse"]>;

/** The document's sections, at every rank. */
export function findSections(tokens: Tokens, lineCount: number): Section[] {
  const [sections, open]: [Section[], Section[]] = [[], []];
  for (const [at, { type, tag, map, level }] of tokens.entries()) {
    if (level > 0 || (type !== "heading_open" && type !== "paragraph_open")) continue;
    const [start = 0, bodyStart = 0] = map ?? [];
    const title = tokens[at + 1]?.content ?? "";
    const rank = type === "heading_open" ? Number(tag.slice(1)) : Number.POSITIVE_INFINITY;
    for (let last = open.at(-1); last && last.rank >= rank; last = open.at(-1)) {
      last.end = start;
      open.pop();
    }
    const outer = open.at(-1);
    if (outer && title.split("\n").some((line) => MARKDOWN_SYNTAX.storyCriteria.test(withPlainSpaces(line))))
      outer.isStory = true;
    if (type !== "heading_open") continue;
    const startsWithProse = tokens[at + 3]?.type === "paragraph_open";
    const section = { start, bodyStart, end: lineCount, rank, title, startsWithProse };
    sections.push(section);
    open.push(section);
  }
  return sections;
}

/** The sections that are stories. */
export function findStories(sections: Section[]): Section[] {
  // A document that holds stories is not one itself, even with criteria of its own.
  const stories = sections.filter(({ isStory }) => isStory);
  return stories.filter(({ end }, at) => (stories[at + 1]?.start ?? end) >= end);
}

/** The sections under the title, if there are several and some have no list, which shows that they are not groups of tasks. */
export function findHeadedTasks(sections: Section[], items: Item[]): Section[] {
  const [title, ...rest] = sections;
  const below = title && rest.every(({ rank }) => rank > title.rank) ? rest : sections;
  const peers = below.filter(({ rank }) => rank === below[0]?.rank);
  const listed = new Set(items.map(({ heading }) => heading));
  const isTasks =
    peers.every(({ startsWithProse }) => startsWithProse) && peers.some((each) => !listed.has(each.title));
  return peers.length > 1 && isTasks ? peers : [];
}

/** All list items and tables, at any depth. */
export function findBlocks(tokens: Tokens): { items: Item[]; tables: Table[] } {
  const [items, tables]: [Item[], Table[]] = [[], []];
  let heading = "";
  for (const [at, { type, map, level }] of tokens.entries()) {
    const [start = 0, end = 0] = map ?? [];
    const next = tokens[at + 1];
    if (type === "heading_open" && level === 0) heading = next?.content ?? "";
    else if (type === "table_open") tables.push({ start, end, rows: [] });
    else if (type === "tr_open") tables.at(-1)?.rows.push({ line: start + 1, cells: [] });
    else if (type === "th_open" || type === "td_open") {
      const cell = (next?.content ?? "").replace(/<br ?\/?>/gi, "\n");
      tables.at(-1)?.rows.at(-1)?.cells.push(cell);
    } else if (type === "list_item_open" && next?.type === "paragraph_open") {
      const [first = ""] = (tokens[at + 2]?.content ?? "").split("\n");
      const [, box, star, title = first] = MARKDOWN_SYNTAX.checkbox.exec(first) ?? [];
      items.push({ start, end, level, title, box, isOptional: star !== undefined, heading });
    }
  }
  return { items, tables };
}
