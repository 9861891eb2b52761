import { createHash } from "node:crypto";
import { isRecord } from "../config/normalise.js";
import type { Priority } from "../contracts/task.js";
import { InputError } from "../errors.js";
import { foldName, type Part, type Row } from "./columns.js";
import { jiraDocumentToMarkdown } from "./jira-document.js";

/** A task of an exported backlog. */
export interface BacklogTask {
  /** The row's own id, or else one made from its text, such as `row-3fa41c09be`. */
  id: string;
  title: string;
  /** With the "Acceptance criteria" column, if there is one, under a heading of that name. */
  description: string;
  priority: Priority;
  /** The export says that it is done or cancelled. */
  closed: boolean;
  /** Where the row starts in the file. */
  line: number;
}

const PRIORITIES: [Priority, RegExp][] = [
  ["urgent", /^(urgent|highest|blocker|critical|p0)$/],
  ["high", /^(high|major|p1)$/],
  ["medium", /^(medium|normal|p2)$/],
  ["low", /^(low|lowest|minor|trivial|p3|p4)$/],
];
const CLOSED = /^(done|closed|completed?|resolved|cancell?ed|duplicate|merged|wontdo|wontfix)$/;
const LONGEST_ID = 200;

function textAt({ line, names, values }: Row, at: number): string {
  const value = values[at] ?? "";
  if (typeof value !== "object") return String(value);
  if (isRecord(value) && value.type === "doc") return jiraDocumentToMarkdown(value);
  if (Array.isArray(value) && value.every((item) => typeof item === "string")) {
    return value.map((item) => `- ${item}`).join("\n");
  }
  throw new InputError(`Line ${line}: "${names[at]}" must be text.`);
}

/** The first of the part's columns that is not empty. */
function readText(row: Row, part: Part): string {
  for (const at of row.columns[part]) {
    const text = textAt(row, at);
    if (text.trim() !== "") return text;
  }
  return "";
}

/** The names of choices such as a status, which APIs give as `{"name": …}`. */
function readChoices({ columns, values }: Row, part: Part): string[] {
  return columns[part]
    .map((at) => values[at])
    .map((value) => (isRecord(value) ? value.name : value))
    .map((name) => (typeof name === "string" ? foldName(name) : ""));
}

/** Reads one file's rows, in order. An id that it makes is the same on every reading, and unique in the file. */
export function taskReader(): (row: Row) => BacklogTask {
  const made = new Map<string, number>();

  function makeId(title: string, description: string): string {
    const digest = createHash("sha256").update(`${title}\n`).update(description.replaceAll("\r", "").trim());
    const id = `row-${digest.digest("hex").slice(0, 10)}`;
    const count = (made.get(id) ?? 0) + 1;
    made.set(id, count);
    return count === 1 ? id : `${id}-${count}`;
  }

  return (row) => {
    const title = textAt(row, row.columns.title[0] ?? 0).trim();
    const criteria = readText(row, "criteria");
    const description = [readText(row, "description"), criteria && `## Acceptance criteria\n\n${criteria}`]
      .filter(Boolean)
      .join("\n\n");
    const id = readText(row, "id").trim();
    if (id.length > LONGEST_ID || /\p{Cc}/u.test(id)) {
      throw new InputError(`Line ${row.line}: an id must be one line of at most ${LONGEST_ID} characters.`);
    }
    const priorities = readChoices(row, "priority");
    return {
      id: id || makeId(title, description),
      title,
      description,
      priority: PRIORITIES.find(([, words]) => priorities.some((name) => words.test(name)))?.[0] ?? "none",
      closed: readChoices(row, "status").some((name) => CLOSED.test(name)),
      line: row.line,
    };
  };
}
