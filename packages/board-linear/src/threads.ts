import type { Board, CallOptions, Comment } from "@joan-agents/core";
import { allPages, type Client, type Page } from "./client.js";
import { createOnce } from "./create-once.js";
import { ID_TAKEN } from "./failures.js";
import { oldestFirst, toComment } from "./mapping.js";
import { createComment, readComments } from "./operations.js";
import type { CommentNode } from "./replies.js";

/** The deletion of an old comment shows nowhere else, so a remembered thread is read again after this long. */
const REMEMBER_MS = 60 * 60_000;

/** The comments of issues. */
export interface Threads extends Pick<Board, "listComments" | "addComment"> {
  /** The whole thread, if the page that came with the issue is all of it. */
  complete(latest: Page<CommentNode>): Comment[] | undefined;
  /**
   * For a poll: as `complete`, or else the thread as it was last read, if the page of its most recently updated
   * comments is unchanged. Every new or edited comment lands on that page, so a long thread waits for free.
   */
  recall(issueId: string, latest: Page<CommentNode>): Comment[] | undefined;
}

const versions = (nodes: CommentNode[]): string => nodes.map((node) => node.id + node.updatedAt).join();

export function createThreads(client: Client, trustedBots: readonly string[]): Threads {
  /** Only threads that a poll found too long for one page. */
  const long = new Map<string, { nodes: CommentNode[]; until: number }>();
  const toThread = (nodes: CommentNode[]): Comment[] =>
    oldestFirst(nodes).map((node) => toComment(node, trustedBots));

  async function read(id: string, options?: CallOptions): Promise<CommentNode[]> {
    const nodes = await allPages(
      async (after) => (await client.send(readComments, { id, after }, options)).issue.comments,
    );
    if (long.has(id)) long.set(id, { nodes, until: Date.now() + REMEMBER_MS });
    return nodes;
  }

  return {
    complete: (latest) => (latest.pageInfo.hasNextPage ? undefined : toThread(latest.nodes)),

    recall(issueId, latest) {
      if (!latest.pageInfo.hasNextPage) return toThread(latest.nodes);
      const now = Date.now();
      for (const [id, { until }] of long) if (until <= now) long.delete(id);

      const known = long.get(issueId)?.nodes ?? [];
      const expected = known
        .toSorted((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt))
        .slice(0, latest.nodes.length);
      if (known.length > expected.length && versions(expected) === versions(latest.nodes))
        return toThread(known);
      long.set(issueId, { nodes: [], until: now + REMEMBER_MS });
      return undefined;
    },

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
