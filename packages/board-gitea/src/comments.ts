import type { Author, Board, CallOptions, Comment } from "@joan-agents/core";
import { failedWith } from "@joan-agents/core/adapter";
import type { Accounts } from "./accounts.js";
import type { Client } from "./client.js";
import { commentReply, commentsReply, type IssueComment, type User } from "./replies.js";
import type { Repository } from "./repository.js";

/** The account of Gitea Actions. No other account is marked as a bot. */
const ACTIONS_ID = -2;

function authorOf({ user, original_author }: IssueComment, trusted: User[]): Author {
  if (original_author) return { id: "", name: original_author, bot: false, trusted: false };
  // A comment's own `email` is a no-reply address.
  const known = trusted.find(({ id }) => id === user.id);
  return {
    id: user.login,
    name: user.login,
    ...(known?.email && { email: known.email }),
    bot: user.id === ACTIONS_ID,
    trusted: known !== undefined,
  };
}

function toComment(comment: IssueComment, trusted: User[]): Comment {
  const { id, body, created_at, updated_at } = comment;
  return {
    id: String(id),
    body,
    author: authorOf(comment, trusted),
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
      const trusted = thread.length > 0 ? await accounts.trusted(options) : [];
      return thread.map((comment) => toComment(comment, trusted));
    },
    async addComment(id, { body }, options) {
      // Posting without knowing who we are would leave a comment that no later pass can recognise.
      const trusted = await accounts.trusted(options);
      const request = { ...options, body: { body } };
      const posted = await onThread(id, (path) => client.json("POST", path, commentReply, request), options);
      return toComment(posted, trusted);
    },
  };
}
