import { type AdfNode, markdownToAdf } from "@joan-agents/adf";
import { BoardError } from "@joan-agents/core";
import { editDocument } from "./edit-document.js";
import { withUploadsOf } from "./media.js";

/** Jira counts a document's JSON, which is two to five times as long as its Markdown. */
const MAX_JSON_LENGTH = 32_767;

/** In Markdown. A comment of this length always fits. A description fits if it is mostly prose. */
export const LIMITS = { commentLength: 6000, descriptionLength: 28_000 };

/** Jira refuses a line break in a summary. */
export const summaryOf = (title: string): string => title.replace(/\s*[\r\n]\s*/g, " ");

const fits = (document: AdfNode): boolean => JSON.stringify(document).length <= MAX_JSON_LENGTH;

function withinLimit(what: string, document: AdfNode): AdfNode {
  if (fits(document)) return document;
  throw new BoardError(
    "invalid",
    `The ${what} would take ${JSON.stringify(document).length} characters in Jira's format, and Jira holds ${MAX_JSON_LENGTH}. Shorten it.`,
  );
}

/** A new comment or description. Throws `invalid` when Jira could not hold it. */
export function newDocument(what: string, markdown: string): AdfNode {
  return withinLimit(what, markdownToAdf(markdown, MAX_JSON_LENGTH));
}

/** A description after an edit, with all of its images and files. Throws `invalid` when Jira could not hold it. */
export function editedDescription(current: AdfNode | null | undefined, markdown: string): AdfNode {
  const original = current ?? undefined;
  return withinLimit(
    "description",
    withUploadsOf(original, editDocument(original, markdown, MAX_JSON_LENGTH)),
  );
}
