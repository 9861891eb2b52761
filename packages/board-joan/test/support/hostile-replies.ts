import { BoardError } from "@joan-agents/core";
import * as replies from "../../src/mcp/replies.js";
import { taskRecord } from "../../src/records.js";

export const ID = "bbbbbbbb-0000-4000-8000-000000000001";

const confirmation = (tool) => (text) => replies.parseConfirmation({ tool, text });
const reply = (text) => ({ tool: "tool", text });

/** Each parser, after an opening that gets a text past its first check. */
export const PARSERS = [
  ["Found 2 task(s):\n\n- ", (text) => replies.parseListing(reply(text), "task")],
  ["Found 1 column(s):\n\n- ", (text) => replies.parseNamed(reply(text), "column")],
  [`Found 1 comment(s):\n\n- [${ID}] **`, (text) => replies.parseComments(reply(text))],
  [`Attachments for task ${ID}:\n\n- `, (text) => replies.parseAttachmentIds(reply(text), "plan.md")],
  ["Attachment: ", (text) => replies.parseAttachment(reply(text))],
  ['{"id":"', (text) => replies.parseRecord(reply(text), taskRecord)],
  ['Created task "', confirmation("create_task")],
  ['Uploaded "', confirmation("upload_attachment")],
  ["Error: Authentication failed: ", confirmation("create_task_comment")],
];

/** Pieces of joan-mcp's own syntax, whole and cut short. */
export const FRAGMENTS = [
  ...[
    '"',
    "\n",
    "\n\n",
    "\r\n",
    " ",
    "- ",
    "- #1 ",
    "**",
    "[",
    " [",
    " [x]",
    "(",
    "eyJ",
    "🎉",
    "\0",
    "\u2028",
  ],
  ` (ID: ${ID})`,
  `" (ID: ${ID.slice(0, -1)}`,
  ` (ID: ${ID}) [default] [`,
  ` (ID: ${ID})\n  File: plan.md | `,
  `"\n\n- [${ID}] **`,
  `"\n\n- [${ID}`,
  '** (1/7/2026, 3:45:00 PM):\n  "',
  '** (99/99/0000, 99:99:99 AM):\n  "',
  "** (1/7/2026, 3:45:00 PM",
  "\nUploaded: 2026-13-45",
  "Found 1 comment(s):\n\n",
  "Resource not found: ",
];

/** The result, or `undefined` for a refusal. Any other error is a crash. */
export function attempt(parse) {
  try {
    return parse();
  } catch (error) {
    if (error instanceof BoardError) return undefined;
    throw error;
  }
}
