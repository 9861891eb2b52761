// joan-mcp prints people's text without escaping it. Each parser here matches the success form from the start,
// believes nothing that such text could have forged, and runs in linear time.

import { BoardError } from "@joan-agents/core";
import { parseJson } from "@joan-agents/core/adapter";
import type * as z from "zod";
import { UUID } from "../api.js";
import {
  type AttachmentRecord,
  attachmentRecord,
  type CommentRecord,
  readRecord,
  type TagRecord,
  wrongShape,
} from "../records.js";
import { replyFailure } from "./reply-failure.js";

/** One tool's answer. */
export interface Reply {
  tool: string;
  text: string;
}

const pattern = (source: string, flags?: string): RegExp =>
  new RegExp(source.replaceAll("<id>", UUID), flags);

const LIST_HEAD = pattern(
  String.raw`^(?:Found|Task <id> has) (\d{1,9}) ([a-z]{1,10})\(s\)(?: for project <id>)?:\n\n`,
);
const ID_MARK = pattern(String.raw` \(ID: (<id>)\)`, "g");

/** The rows of a counted list, as one text. */
function counted({ tool, text }: Reply, noun: string): { count: number; rows: string } {
  if (text.startsWith(`No ${noun}s found`) || text.startsWith(`No ${noun}s assigned`)) {
    return { count: 0, rows: "" };
  }
  const head = LIST_HEAD.exec(text);
  if (head?.[2] !== noun) throw replyFailure(tool, text);
  return { count: Number(head[1]), rows: text.slice(head[0].length) };
}

/** The ids in a list of tasks or projects. Titles can add phantoms, so each id must be confirmed. */
export interface Listing {
  count: number;
  /** `number` is given only when the list has no phantom. */
  candidates: { id: string; number?: number }[];
}

export function parseListing(reply: Reply, noun: "task" | "project"): Listing {
  const { count, rows } = counted(reply, noun);
  const parts = `\n${rows}`.split(ID_MARK);
  const marks = (parts.length - 1) / 2;
  if (marks < count) throw wrongShape(reply.tool, `${marks} ids for ${count} ${noun}s`);

  const candidates = new Map<string, Listing["candidates"][number]>();
  for (let index = 1; index < parts.length; index += 2) {
    const id = parts[index] ?? "";
    const number = marks === count ? /^[^\n]*\n- #(\d{1,15}) /.exec(parts[index - 1] ?? "")?.[1] : undefined;
    candidates.set(id, number ? { id, number: Number(number) } : { id });
  }
  return { count, candidates: [...candidates.values()] };
}

const NAMED_ROW = pattern(String.raw`^- (.*) \(ID: (<id>)\)(?: \[[^[\]]{0,40}\]){0,3}$`, "s");

/** Columns or tags. A line break in a name adds a line, so the count gives it away. */
export function parseNamed(reply: Reply, noun: "column" | "tag"): TagRecord[] {
  const { count, rows } = counted(reply, noun);
  const lines = rows === "" ? [] : rows.split("\n");
  if (lines.length !== count) {
    throw wrongShape(reply.tool, `${lines.length} lines for ${count} ${noun}s; a name may hold a line break`);
  }
  return lines.map((line) => {
    const [, name, id] = NAMED_ROW.exec(line) ?? [];
    if (name === undefined || id === undefined) throw wrongShape(reply.tool, `a ${noun} without an id`);
    return { id, name };
  });
}

// Every real boundary matches this, whatever the authors' names. So if the count is right, no match is forged.
const COMMENT_START = pattern(String.raw`"\n\n- \[(<id>)\] \*\*`);
const COMMENT_TIME = /\*\* \((\d\d?)\/(\d\d?)\/(\d{4}), (\d\d?):(\d\d):(\d\d)\s([AP])M\):\n {2}"/g;

function parseComment(id: string, block: string): CommentRecord {
  const times = block.matchAll(COMMENT_TIME);
  const time: RegExpExecArray | undefined = times.next().value;
  if (!time) {
    throw new BoardError(
      "unavailable",
      "joan-mcp printed a comment's time in an unknown form. A script that starts it must leave LC_ALL and TZ alone.",
    );
  }
  if (!times.next().done) throw ambiguousThread();
  const [month = 0, day = 0, year = 0, hour = 0, minute = 0, second = 0] = time.slice(1, 7).map(Number);
  const hours = (hour % 12) + (time[7] === "P" ? 12 : 0);
  return {
    id,
    user_name: block.slice(0, time.index),
    content: block.slice(time.index + time[0].length),
    created_at: new Date(Date.UTC(year, month - 1, day, hours, minute, second)).toISOString(),
  };
}

function ambiguousThread(): BoardError {
  return new BoardError(
    "invalid",
    "One of a task's comments imitates the way joan-mcp prints comments, so who wrote what is unclear and the task " +
      "is left alone. Edit or delete that comment, or set JOAN_AUTH_TOKEN to use REST.",
  );
}

/** Times are read as `en_US` in UTC, which is how the server is started. */
export function parseComments(reply: Reply): CommentRecord[] {
  const { count, rows } = counted(reply, "comment");
  if (count === 0 && rows === "") return [];
  const [before, ...parts] = `"\n\n${rows.slice(0, -1)}`.split(COMMENT_START);
  if (before !== "") {
    throw new BoardError(
      "unavailable",
      "joan-mcp printed comments without their ids. Upgrade it to 2.4 or later.",
    );
  }
  if (parts.length / 2 > count) throw ambiguousThread();
  if (parts.length / 2 < count || !rows.endsWith('"')) throw wrongShape(reply.tool, "comments are missing");
  return Array.from({ length: count }, (_, n) => parseComment(parts[2 * n] ?? "", parts[2 * n + 1] ?? ""));
}

/** For the tools that pass on Joan's JSON. */
export function parseRecord<T>({ tool, text }: Reply, schema: z.ZodType<T>): T {
  const json = parseJson(text);
  if (json === undefined) throw replyFailure(tool, text);
  return readRecord(schema, json, tool);
}

const ATTACHMENT_ROW = pattern(String.raw` \(ID: (<id>)\)\n {2}File: `, "g");

/** The attachments that seem to have this name. Names can add phantoms, so each id must be confirmed. */
export function parseAttachmentIds({ tool, text }: Reply, filename: string): string[] {
  if (text.startsWith("No attachments found")) return [];
  if (!text.startsWith("Attachments for task ")) throw replyFailure(tool, text);
  const ids = new Set<string>();
  for (const { 0: row, 1: id = "", index } of text.matchAll(ATTACHMENT_ROW)) {
    if (text.startsWith(`${filename} | `, index + row.length)) ids.add(id);
  }
  return [...ids];
}

export function parseAttachment({ tool, text }: Reply): AttachmentRecord & { attachedTo?: string } {
  if (!text.startsWith("Attachment: ")) throw replyFailure(tool, text);
  const lines = text.split("\n");
  const field = (label: string): string | undefined =>
    lines.find((line) => line.startsWith(`${label}: `))?.slice(label.length + 2);
  const fields = { id: field("ID"), filename: field("Filename"), uploaded_at: field("Uploaded") };
  return { ...readRecord(attachmentRecord, fields, tool), attachedTo: field("Attached to") };
}

// The last id in the reply is joan-mcp's own, since a title or name comes before it.
const CONFIRMATIONS = {
  create_column: pattern(String.raw`^Created column ".*" \(ID: (<id>)\)`, "s"),
  create_project_tag: pattern(String.raw`^Created tag ".*" \(ID: (<id>)\)`, "s"),
  create_task: pattern(String.raw`^Created task ".*" \(ID: (<id>)\)`, "s"),
  update_task: pattern(String.raw`^Updated task ".*" \(ID: (<id>)\)`, "s"),
  add_tag_to_task: pattern("^Added tag (<id>) to task <id>"),
  remove_tag_from_task: pattern("^Removed tag (<id>) from task <id>"),
  create_task_comment: pattern(String.raw`^Comment added to task <id>\.\nComment ID: (<id>)`),
  upload_attachment: pattern(String.raw`^Uploaded "[^\n]*" \(ID: (<id>)\)\n`),
  delete_attachment: pattern("^Attachment (<id>) deleted"),
};

export type WriteTool = keyof typeof CONFIRMATIONS;

/** The id of what a write made or changed. */
export function parseConfirmation({ tool, text }: Reply & { tool: WriteTool }): string {
  const id = CONFIRMATIONS[tool].exec(text)?.[1];
  if (!id) throw replyFailure(tool, text);
  return id;
}
