import { isRecord } from "@joan-agents/core/internal";

/** A style or link on text in Atlassian Document Format. */
export interface AdfMark {
  type: string;
  attrs?: Record<string, unknown>;
}

/** A node of Atlassian Document Format, the rich text of Jira Cloud. A whole document has the type `doc`. */
export interface AdfNode {
  type: string;
  version?: number;
  text?: string;
  attrs?: Record<string, unknown>;
  marks?: AdfMark[];
  content?: AdfNode[];
}

/** Starts a code block that holds Markdown as it was written, and is read back as that Markdown. */
export const SOURCE_NOTICE = "<!-- Shown as Markdown source, since Jira could not hold it formatted. -->\n";

// Exports are edited by hand and Atlassian adds nodes, so whatever is malformed is passed over, and not refused.
const listOf = <Item extends { type: string }>(items: Item[] | undefined): Item[] =>
  Array.isArray(items) ? items.filter((item) => isRecord(item)) : [];

export const childrenOf = ({ content }: AdfNode): AdfNode[] => listOf(content);

export const markOf = ({ marks }: AdfNode, type: string): AdfMark | undefined =>
  listOf(marks).find((mark) => mark.type === type);

/** An attribute as text, or empty. */
export function attribute(node: AdfNode | AdfMark | undefined, name: string): string {
  const value = node?.attrs?.[name];
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}
