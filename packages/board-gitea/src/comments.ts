import type { Author, Board, CallOptions, Comment } from "@joan-agents/core";
import { failedWith } from "@joan-agents/core/adapter";
import type { Accounts } from "./accounts.js";
import type { Client } from "./client.js";
import { commentReply, commentsReply, type IssueComment } from "./replies.js";
import type { Repository } from "./repository.js";

/** Gitea does not tell who edited a comment, so `editedBy` is never set. */
function toComment({ id, body, assets, created_at, updated_at }: IssueComment, author: Author): Comment {
  // A comment can consist of files alone. Without words, it would not count as a reply.
  const files = body.trim() ? [] : (assets ?? []).map(({ uuid }) => `[Attached file](/attachments/${uuid})`);
  return {
    id: String(id),
    body: files.join("\n") || body,
    author,
    createdAt: created_at,
    ...(updated_at !== created_at && { editedAt: updated_at }),
  };
}

/** An issue's thread, which Gitea gives whole and oldest first. */
export function issueComments(
  client: Client,
  repository: Repository,
  accounts: Accounts,
): Pick<Board, "listComments" | "addComment"> {
  async function onThread<Data>(
    id: string,
    request: (path: string) => Promise<Data>,
    options?: CallOptions,
  ): Promise<Data> {
    try {
      return await request(`${repository.issuePath(id)}/comments`);
    } catch (error) {
      // These routes answer 500 for an issue that is gone.
      if (failedWith(error, "unavailable") && error.retryAfterMs === undefined) {
        await repository.existing(id, options);
      }
      throw error;
    }
  }

  return {
    async listComments(id, options) {
      const thread = await onThread(id, (path) => client.get(path, commentsReply, options), options);
      const comments: Comment[] = [];
      for (const comment of thread) {
        const author = comment.original_author
          ? { id: "", name: comment.original_author, bot: false, trusted: false, self: false }
          : await accounts.author(comment.user, options);
        comments.push(toComment(comment, author));
      }
      return comments;
    },
    async addComment(id, { body }, options) {
      // Posting without knowing who we are would leave a comment that no later pass can recognise.
      const author = await accounts.author(await accounts.self(options), options);
      const request = { ...options, body: { body } };
      const posted = await onThread(id, (path) => client.json("POST", path, commentReply, request), options);
      return toComment(posted, author);
    },
  };
}
