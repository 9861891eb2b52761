import { createHash } from "node:crypto";
import type { Priority } from "@joan-agents/core";
import { InputError } from "@joan-agents/core";
import { checkbox, textAt, wordsIn } from "./cells.js";
import { isDone, isNoPriority, isYes, priorityOf } from "./choices.js";
import { placeOf, type Row } from "./columns.js";
import { firstFilled, RowReader, type Usage } from "./row-reader.js";

/** A task of an exported backlog. */
export interface BacklogTask {
  /** The row's own id, or else one made from its text, such as `row-3fa41c09be`. */
  id: string;
  title: string;
  /** Markdown. Criteria, and other text that the tool keeps apart, follow under headings. */
  description: string;
  priority: Priority;
  /** The export says that it is done or cancelled. */
  closed: boolean;
  /** Where the row starts in the file. */
  line: number;
  /** The file of a folder, or the sheet of a workbook, that `line` is in. */
  file?: string;
  /** The `id` of the task that it is a part of, which can be outside this backlog. */
  parent?: string;
  /** The `id`s of the tasks that must be finished first. */
  blockers?: string[];
  /** The repository or tag that numbers it, and the id that it takes when another's task has its number. */
  scope?: { name: string; id: string };
  /** The row read as a plain table, when that differs. An earlier import may have added it in this form. */
  plain?: { id: string; description: string };
}

/** A task whose links are still as the file has them: by any of a row's ids, or by its title. */
export interface Entry {
  task: BacklogTask;
  /** Its id and any others, such as Jira's number beside the key. */
  ids: string[];
  depth: number;
  /** The file holds it inside its parent. */
  isNested: boolean;
  scope?: string;
  references: Record<"parent" | "blockers" | "blocks", string[]>;
  /** What it is, if it is not a task. */
  skippedAs?: string;
}

const LONGEST_ID = 200;

const section = (heading: string, text: string): string => text.trim() && `## ${heading}\n\n${text}`;
const join = (parts: string[]): string => parts.filter(Boolean).join("\n\n");

function readDescription(cells: RowReader): string {
  const { header, values } = cells.row;
  const checklist = header.checklist.flatMap((at) => {
    const text = cells.text("description", at);
    if (text) cells.note("description", at + 1);
    return text ? checkbox(text, values[at + 1] === "completed") : [];
  });
  return join([
    cells.first("description"),
    ...header.sections.map(({ at, heading }) => section(heading, cells.text("description", at))),
    section("Tasks", checklist.join("\n")),
    section("Acceptance criteria", cells.first("criteria")),
  ]);
}

function readPriority(cells: RowReader, usage: Usage): Priority {
  const { header, values } = cells.row;
  const words = [...cells.words("priority"), ...cells.extracted("priority")];
  const priority = words.map((word) => priorityOf(word, header.source)).find(Boolean);
  if (priority) return priority;
  for (const word of words) if (!isNoPriority(word)) usage.unknownPriorities.add(word);
  for (const at of header.columns.labels) {
    const labels = wordsIn(values[at]).flatMap((text) => text.split(/[,;]/));
    const labelled = labels.map((label) => priorityOf(label.trim())).find(Boolean);
    if (!labelled) continue;
    cells.note("priority", at);
    return labelled;
  }
  return "none";
}

function readClosed(cells: RowReader): boolean {
  const { source, doneDates, columns } = cells.row.header;
  const statuses = [...cells.words("status"), ...cells.extracted("status")];
  const flags = columns.done.filter((at) => wordsIn(cells.row.values[at]).some(isYes));
  return (
    cells.words("done", [...flags, ...doneDates]).length > 0 || statuses.some((word) => isDone(word, source))
  );
}

/** Azure DevOps shows a tree by putting each title in the column of its depth: "Title 1", "Title 2". */
function findTitle(row: Row): { at: number | undefined; depth: number } {
  const { names, columns } = row.header;
  const levels = columns.title.filter((at) => /^title\W*\d$/i.test(names[at]?.trim() ?? ""));
  const at = firstFilled(row, levels.toReversed());
  return at === undefined
    ? { at: columns.title[0], depth: row.depth ?? 0 }
    : { at, depth: levels.indexOf(at) };
}

function readPlain(row: Row): { id: string; title: string; description: string } {
  const text = (places: number[]): string => {
    const at = places.find((place) => wordsIn(row.values[place], ["type"]).length > 0);
    return at === undefined ? "" : textAt(row, at);
  };
  const { id, title, description, criteria } = row.header.base;
  return {
    id: text(id).trim(),
    title: text(title.slice(0, 1)).trim(),
    description: join([text(description), section("Acceptance criteria", text(criteria))]),
  };
}

/** A function that makes ids which are the same on every reading, and unique in the file. */
function idMaker(): (title: string, description: string) => string {
  const made = new Map<string, number>();
  return (title, description) => {
    const digest = createHash("sha256").update(`${title}\n`).update(description.replaceAll("\r", "").trim());
    const id = `row-${digest.digest("hex").slice(0, 10)}`;
    const count = (made.get(id) ?? 0) + 1;
    made.set(id, count);
    return count === 1 ? id : `${id}-${count}`;
  };
}

/** Reads one file's rows, in order. */
export function entryReader(usage: Usage): (row: Row) => Entry {
  const makeId = idMaker();
  return (row) => {
    const { line, file, header, values } = row;
    const cells = new RowReader(row, usage);
    const { at, depth } = findTitle(row);
    const title = cells.text("title", at, textAt).trim();
    const description = readDescription(cells);
    const ownId = cells.first("id", textAt).trim();
    if (ownId.length > LONGEST_ID || /\p{Cc}/u.test(ownId)) {
      throw new InputError(`${placeOf(row)}: an id must be one line of at most ${LONGEST_ID} characters.`);
    }
    const plain = readPlain(row);
    const isPlain = plain.title === title && !row.depth;
    // An id is made from the plain text where it can be, so that it does not depend on how markup is converted.
    const plainId = isPlain ? plain.id || makeId(title, plain.description) : undefined;
    const id = ownId || plainId || makeId(title, description);

    const task: BacklogTask = {
      id,
      title,
      description,
      priority: readPriority(cells, usage),
      closed: readClosed(cells),
      line,
    };
    if (file !== undefined) task.file = file;
    if (plainId && (plainId !== id || plain.description !== description)) {
      task.plain = { id: plainId, description: plain.description };
    }
    const entry: Entry = {
      task,
      ids: [id, ...header.columns.id.flatMap((place) => wordsIn(values[place]))],
      depth,
      isNested: Boolean(row.depth),
      scope: cells.extracted("repository")[0] ?? row.scope,
      references: {
        parent: cells.references("parent"),
        blockers: cells.references("blockers"),
        blocks: cells.references("blocks"),
      },
      skippedAs: cells.extracted("skip").length > 0 ? header.source.skips : undefined,
    };
    if (!entry.skippedAs) cells.noteUnused();
    return entry;
  };
}
