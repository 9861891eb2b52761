import type { Author, Board, Comment } from "@joan-agents/core";
import { all, lookUpCache } from "@joan-agents/core/adapter";
import type { Client } from "./client.js";
import { lastEditor } from "./edits.js";
import { commentReply, commentsReply, type IssueComment } from "./replies.js";
import type { Repository } from "./repository.js";
import { createTrust } from "./trust.js";

/** A team's name has a slash and a bot's has brackets, so neither matches. `ghost` stands for deleted accounts. */
const PERSON_LOGIN = /^(?!ghost$)[a-z\d][\w-]*$/i;

function toComment({ id, body, created_at, updated_at }: IssueComment, author: Author): Comment {
  return {
    id: String(id),
    body: body ?? "",
    author,
    createdAt: created_at,
    ...(updated_at !== created_at && { editedAt: updated_at }),
  };
}

/** An issue's thread, and the account that the adapter comments as. */
export function issueComments(
  client: Client,
  repository: Repository,
  trustedBots: readonly string[],
): Pick<Board, "account" | "mention" | "listComments" | "addComment"> {
  const trust = createTrust(client, repository, trustedBots);
  const editors = lookUpCache<string | undefined>();
  const pathOf = (id: string): string => `${repository.issuePath(id)}/comments`;

  return {
    account: trust.self,
    async mention(login, options) {
      const isSelf = login.toLowerCase() === (await trust.self(options)).id.toLowerCase();
      return PERSON_LOGIN.test(login) && !isSelf ? `@${login}` : undefined;
    },
    async listComments(id, options) {
      const thread: Comment[] = [];
      for (const record of await all(client.list(pathOf(id), commentsReply, options))) {
        const comment = toComment(record, await trust.author(record.user, options));
        const { node_id: nodeId } = record;
        // The editor matters only for a comment that counts, and each look-up costs a request.
        if (nodeId && comment.editedAt && comment.author.trusted) {
          comment.editedBy = await editors(`${nodeId} ${comment.editedAt}`, () =>
            lastEditor(client, nodeId, options),
          );
        }
        thread.push(comment);
      }
      return thread;
    },
    async addComment(id, { body }, options) {
      // Posting without knowing who we are would leave a comment that no later pass can recognise.
      const author = await trust.self(options);
      return toComment(
        await client.json("POST", pathOf(id), commentReply, { ...options, body: { body } }),
        author,
      );
    },
  };
}
