import { unescape as decodePercents } from "node:querystring";
import type { Comment, Task } from "../contracts/task.js";

/** A link to an uploaded file. */
export interface FileLink {
  /** What the pattern matched. */
  address: string;
  /** The link's text, or else the last part of its address. */
  name: string;
  commentId?: string;
}

/**
 * For `listAttachments` on a tracker that shows uploads only as links in the text. `address` must match nothing but the
 * tracker's own upload addresses. Each file is listed once, where it first appears.
 */
export function linkedFiles(task: Task, comments: readonly Comment[], address: RegExp): FileLink[] {
  const pattern = new RegExp(
    String.raw`(?:\[(?<label>[^[\]\n]{1,200})\]\(<?)?(?<link>${address.source})`,
    "gi",
  );
  const links = new Map<string, FileLink>();
  for (const { id, body } of [{ id: undefined, body: task.description }, ...comments]) {
    for (const { groups: { label, link = "" } = {} } of body.matchAll(pattern)) {
      const name =
        label?.replace(/\\(?=\p{P})/gu, "") ?? decodePercents(link.slice(link.lastIndexOf("/") + 1));
      if (!links.has(link)) links.set(link, { address: link, name, commentId: id });
    }
  }
  return [...links.values()];
}
