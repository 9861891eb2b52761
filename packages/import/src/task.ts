import { createHash } from "node:crypto";
import type { Priority } from "@joan-agents/core";
import { InputError } from "@joan-agents/core";
import { textAt, wordsIn } from "./cells.js";
import { deletionOf, flagOf, isNoPriority, priorityOf, statusOf } from "./choices.js";
import { placeOf, type Row } from "./columns.js";
import { paragraphs, readDescription, section, withStory } from "./description.js";
import { MAX_ROW_BYTES, rowTooLarge } from "./limits.js";
import { emptyUsage, firstFilled, RowReader, type Usage } from "./row-reader.js";
import { asItLooks, withoutInvisibleSpace } from "./text.js";
import type { Status } from "./vocabulary.js";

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
  /** The row as earlier releases read it, when that differs. A board may hold it in this form. */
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

const MAX_ID_LENGTH = 200;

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

function readStatus(cells: RowReader, usage: Usage): Status {
  const { header, values } = cells.row;
  const { source, doneDates, deleted, columns } = header;
  const words = [...cells.words("status"), ...cells.extracted("status")];
  const meanings = words.map((word) => statusOf(word, source));
  const marks = deleted.flatMap((at) => wordsIn(values[at]));
  if (marks.some(deletionOf) || meanings.includes("deleted")) return "deleted";
  for (const mark of marks) if (deletionOf(mark) === undefined) usage.unknownStatuses.add(mark);

  const ticked = columns.done.filter((at) => wordsIn(values[at]).some(flagOf));
  if (cells.words("done", [...ticked, ...doneDates]).length > 0 || meanings.includes("done")) return "done";
  if (meanings.includes("open")) return "open";
  const flags = columns.done
    .flatMap((at) => wordsIn(values[at]))
    .filter((word) => flagOf(word) === undefined);
  for (const word of [...words, ...flags]) usage.unknownStatuses.add(word);
  return "open";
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

/** The row by `BASE_COLUMNS` alone, with its markup as the file has it. */
function readPlain(row: Row): { id: string; title: string; description: string } {
  const text = (places: number[]): string => {
    const at = places.find((place) => wordsIn(row.values[place], ["type"]).length > 0);
    return at === undefined ? "" : textAt(row, at);
  };
  const { id, title, description, criteria } = row.header.base;
  return {
    id: text(id).trim(),
    title: text(title.slice(0, 1)).trim(),
    description: paragraphs([text(description), section("Acceptance criteria", text(criteria))]),
  };
}

type MakeId = (title: string, description: string) => string;

/** A function that makes ids which are the same on every reading, and unique in the file. */
function idMaker(): MakeId {
  const made = new Map<string, number>();
  return (title, description) => {
    const digest = createHash("sha256").update(`${title}\n`).update(description.replaceAll("\r", "").trim());
    const id = `row-${digest.digest("hex").slice(0, 10)}`;
    const count = (made.get(id) ?? 0) + 1;
    made.set(id, count);
    return count === 1 ? id : `${id}-${count}`;
  };
}

/**
 * The id and description that earlier releases gave a row. They kept invisible white space and read no story columns,
 * so this must be given the row as the file has it.
 */
function readFormer(row: Row, makeId: MakeId): NonNullable<BacklogTask["plain"]> {
  const { base, story } = row.header;
  const cells = new RowReader(row, emptyUsage());
  const title = row.formerTitle ?? cells.text("title", findTitle(row).at, textAt).trim();
  const plain = readPlain(row);
  const wasTitledByStory = story.whole.some((at) => at === base.title[0]);
  if ((plain.title === title || wasTitledByStory) && !row.depth) {
    return { id: plain.id || makeId(plain.title, plain.description), description: plain.description };
  }
  const description = readDescription(cells);
  return { id: cells.first("id", textAt).trim() || makeId(title, description), description };
}

function cleanRow(row: Row): Row {
  const size = row.values.reduce(
    (sum: number, value) => sum + (typeof value === "string" ? value.length : 0),
    0,
  );
  if (size > MAX_ROW_BYTES) throw rowTooLarge(row.line);
  const values = row.values.map((value) =>
    typeof value === "string" ? withoutInvisibleSpace(value) : value,
  );
  return { ...row, values };
}

/** Reads one file's rows, in order. */
export function entryReader(usage: Usage): (row: Row) => Entry {
  const [makeId, makeFormerId] = [idMaker(), idMaker()];
  return (written) => {
    const row = cleanRow(written);
    const { line, file, header, values } = row;
    const cells = new RowReader(row, usage);
    const { at, depth } = findTitle(row);
    const title = cells.text("title", at, textAt).trim();
    const description = withStory(readDescription(cells), cells);
    const ownId = cells.first("id", textAt).trim();
    if (ownId.length > MAX_ID_LENGTH || /\p{Cc}/u.test(ownId)) {
      throw new InputError(`${placeOf(row)}: an id must be one line of at most ${MAX_ID_LENGTH} characters.`);
    }
    const plain = readPlain(row);
    // An id is made from the plain text where it can be, so that it does not depend on how markup is converted.
    const isPlain = plain.title === title && !row.depth;
    const id =
      ownId ||
      (isPlain && plain.id) ||
      makeId(asItLooks(title), asItLooks(isPlain ? plain.description : description));
    const skippedKind = cells.extracted("skip").length > 0 ? header.source.skips : undefined;
    const status = skippedKind ? "open" : readStatus(cells, usage);

    const task: BacklogTask = {
      id,
      title,
      description,
      priority: readPriority(cells, usage),
      closed: status === "done",
      line,
    };
    if (file !== undefined) task.file = file;
    const former = readFormer(written, makeFormerId);
    if (former.id !== id || former.description !== description) task.plain = former;
    // A spreadsheet's row of totals or of units has neither a title nor a description.
    const emptyKind = title === "" && description === "" ? "untitled and empty row" : undefined;
    const entry: Entry = {
      task,
      ids: [id, ...header.columns.id.flatMap((place) => wordsIn(values[place])), ...cells.extracted("alias")],
      depth,
      isNested: Boolean(row.depth),
      scope: cells.extracted("repository")[0] ?? row.scope,
      references: {
        parent: cells.references("parent"),
        blockers: cells.references("blockers"),
        blocks: cells.references("blocks"),
      },
      skippedAs: status === "deleted" ? "deleted item" : (skippedKind ?? emptyKind),
    };
    if (!entry.skippedAs) cells.noteUnused();
    return entry;
  };
}
