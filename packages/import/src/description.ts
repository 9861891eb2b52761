// Puts a task's description together from the columns of its row.
import { checkbox } from "./cells.js";
import type { RowReader } from "./row-reader.js";

/** People often repeat the name of a story's column at the start of its cell. */
const OPENING = /^(as an?|i (want|need|would like|can)|so that|in order to)\b/i;

export const section = (heading: string, text: string): string => text.trim() && `## ${heading}\n\n${text}`;
export const paragraphs = (texts: string[]): string => texts.filter(Boolean).join("\n\n");

/** The description, the text that the tool keeps apart from it, and the criteria. */
export function readDescription(cells: RowReader): string {
  const { header, values } = cells.row;
  const checklist = header.checklist.flatMap((at) => {
    const text = cells.text("description", at);
    if (text) cells.note("description", at + 1);
    return text ? checkbox(text, values[at + 1] === "completed") : [];
  });
  return paragraphs([
    cells.first("description"),
    ...header.sections.map(({ at, heading }) => section(heading, cells.text("description", at))),
    section("Tasks", checklist.join("\n")),
    section("Acceptance criteria", cells.first("criteria")),
  ]);
}

/** Adds what a story sheet has in further columns: the story before the description, and its conditions after it. */
export function withStory(description: string, cells: RowReader): string {
  const { story, columns, names } = cells.row.header;
  const clauses = story.clauses.map(({ at, opening }) => {
    const text = cells.text("description", at);
    return !text || OPENING.test(text) ? text : `${opening} ${text}`;
  });
  const hasCriteria = columns.criteria.length > 0 && cells.first("criteria") !== "";
  return paragraphs([
    ...story.whole.map((at) => cells.text("description", at)),
    clauses.filter(Boolean).join("\n"),
    description,
    ...story.conditions.map((at) =>
      section(hasCriteria ? (names[at] ?? "").trim() : "Acceptance criteria", cells.text("criteria", at)),
    ),
  ]);
}
