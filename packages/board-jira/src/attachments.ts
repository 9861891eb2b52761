// Jira attaches every file to the issue, and does not say which comment it came with. That is worked out from the comments'
// media nodes, so that the files of a restricted or ignored comment are left out.
import type { Attachment, Board } from "@joan-agents/core";
import * as z from "zod";
import type { Client } from "./client.js";
import type { Comments } from "./comments.js";
import type { Issues } from "./issues.js";
import { uploadsIn } from "./media.js";
import { accountReply, type IssueComment, issueRef } from "./replies.js";

const fileReply = z.object({
  id: z.coerce.string(),
  filename: z.string(),
  created: z.string(),
  author: accountReply.partial().nullish(),
});
const FILES = {
  shape: issueRef.extend({ fields: z.object({ attachment: z.array(fileReply).nullish() }) }),
  fields: ["attachment"],
};

type File = z.infer<typeof fileReply>;

/** A file is uploaded while its comment is a draft, or in the moment after the comment is saved. */
const UPLOAD_WINDOW_MS = { beforeComment: 24 * 3_600_000, afterComment: 60_000 };

/** The media node of an image names its file. That of any other file does not, so the time of the upload decides. */
function mayHaveComeWith(file: File, { author, body, created, updated = created }: IssueComment): boolean {
  if (author?.accountId !== file.author?.accountId) return false;
  const uploaded = Date.parse(file.created);
  const isInWindow =
    uploaded >= Date.parse(created) - UPLOAD_WINDOW_MS.beforeComment &&
    uploaded <= Date.parse(updated) + UPLOAD_WINDOW_MS.afterComment;
  return uploadsIn(body).some(({ attrs }) => (attrs?.alt ? attrs.alt === file.filename : isInWindow));
}

export function attachmentLister(
  client: Client,
  issues: Issues,
  comments: Comments,
): NonNullable<Board["listAttachments"]> {
  const toAttachment = ({ id, filename }: File, commentId?: string): Attachment => ({
    name: filename,
    commentId,
    // Without `redirect=false`, Jira redirects to another host.
    read: (options) =>
      client.download(`/attachment/content/${encodeURIComponent(id)}?redirect=false`, options),
  });

  return async (task, given, options) => {
    const files = (await issues.get(task.id, FILES, options)).fields.attachment ?? [];
    if (files.length === 0) return [];
    const thread = await comments.readAll(task.id, options);
    const order = [undefined, ...given.map(({ id }) => id)];

    const attachments = files.flatMap((file) => {
      const sources = thread.filter((comment) => mayHaveComeWith(file, comment));
      if (sources.some(({ id }) => !order.includes(id))) return [];
      const isStrangers =
        file.author?.accountType === "customer" && file.author.accountId !== task.reporterId;
      if (sources.length === 0 && isStrangers) return [];
      const distance = ({ created }: IssueComment): number =>
        Math.abs(Date.parse(created) - Date.parse(file.created));
      return toAttachment(file, sources.sort((a, b) => distance(a) - distance(b))[0]?.id);
    });
    return attachments.sort((a, b) => order.indexOf(a.commentId) - order.indexOf(b.commentId));
  };
}
