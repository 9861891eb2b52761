import { type AdfNode, markdownToAdf } from "@joan-agents/adf";
import { BoardError } from "@joan-agents/core";
import { editDocument } from "./description.js";

/** Jira counts a document's JSON, which is two to five times as long as its Markdown. */
const LONGEST_JSON = 32_767;

/** In Markdown. A comment of this length always fits. A description fits if it is mostly prose. */
export const LIMITS = { commentLength: 6000, descriptionLength: 28_000 };

const fits = (document: AdfNode): boolean => JSON.stringify(document).length <= LONGEST_JSON;

function measured(what: string, document: AdfNode): AdfNode {
  if (fits(document)) return document;
  throw new BoardError(
    "invalid",
    `The ${what} would take ${JSON.stringify(document).length} characters in Jira's format, and Jira holds ${LONGEST_JSON}. Shorten it.`,
  );
}

/** A new comment or description. Throws `invalid` when Jira could not hold it. */
export function newDocument(what: string, markdown: string): AdfNode {
  return measured(what, markdownToAdf(markdown, LONGEST_JSON));
}

/** A description after an edit. Throws `invalid` when Jira could not hold it. */
export function editedDescription(current: AdfNode | null | undefined, markdown: string): AdfNode {
  return measured("description", editDocument(current ?? undefined, markdown, LONGEST_JSON));
}
