import type { Board, CallOptions, Comment } from "@joan-agents/core";
import { allPages, type Client, type Page } from "./client.js";
import { createOnce } from "./create-once.js";
import { ID_TAKEN } from "./failures.js";
import { oldestFirst, toComment } from "./mapping.js";
import { createComment, readComments } from "./operations.js";
import type { CommentNode } from "./replies.js";

/** The comments of issues. */
export interface Threads extends Pick<Board, "listComments" | "addComment"> {
  /** The whole thread, if the page that came with the issue is all of it. */
  complete(page: Page<CommentNode> | undefined): Comment[] | undefined;
}

export function createThreads(client: Client, trustedBots: readonly string[]): Threads {
  const toThread = (nodes: CommentNode[]): Comment[] =>
    oldestFirst(nodes).map((node) => toComment(node, trustedBots));

  const read = (id: string, options?: CallOptions): Promise<CommentNode[]> =>
    allPages(async (after) => (await client.send(readComments, { id, after }, options)).issue.comments);

  return {
    complete: (page) => (page && !page.pageInfo.hasNextPage ? toThread(page.nodes) : undefined),

    listComments: async (id, options) => toThread(await read(id, options)),

    async addComment(issueId, { body, idempotencyKey }, options) {
      const node = await createOnce(["comment", issueId, idempotencyKey], {
        async create(id) {
          const input = { id, issueId, body };
          const reply = await client.attempt(createComment, { input }, { ...options, expected: ID_TAKEN });
          return reply?.commentCreate.comment;
        },
        find: async (id) => (await read(issueId, options)).find((comment) => comment.id === id),
      });
      return toComment(node, trustedBots);
    },
  };
}
