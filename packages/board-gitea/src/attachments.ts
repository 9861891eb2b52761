import type { Attachment, Board } from "@joan-agents/core";
import type { Client } from "./client.js";
import { commentsReply, type Issue } from "./replies.js";
import type { Repository } from "./repository.js";

/** Gitea lists the files of an issue and of each comment, so no link in a text is ever followed. */
export function issueAttachments(
  client: Client,
  repository: Repository,
): NonNullable<Board["listAttachments"]> {
  const filesOf = ({ assets }: Pick<Issue, "assets">, commentId?: string): Attachment[] =>
    (assets ?? []).map(({ name, uuid }) => ({
      name,
      commentId,
      // The address is built from `apiUrl`, since the one that Gitea gives can name another host.
      read: (options) => client.download(`${client.root}/attachments/${uuid}`, options),
    }));

  return async (task, comments, options) => {
    const issue = await repository.existing(task.id, options);
    const path = `${repository.issuePath(task.id)}/comments`;
    const thread = comments.length > 0 ? await client.get(path, commentsReply, options) : [];
    const wanted = new Set(comments.map(({ id }) => id));
    return [
      ...filesOf(issue),
      ...thread.flatMap((comment) =>
        wanted.has(String(comment.id)) ? filesOf(comment, String(comment.id)) : [],
      ),
    ];
  };
}
