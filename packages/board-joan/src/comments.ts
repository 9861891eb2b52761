import { type Board, BoardError, type Clock } from "@joan-agents/core";
import type { AccountBook } from "./accounts.js";
import type { JoanApi } from "./api.js";
import { isNewestFirst, oldestFirst, toComment } from "./mapping.js";

/** The members of `Board` that deal with comments. */
export function commentMethods(
  api: JoanApi,
  accountsOf: AccountBook,
  clock: Clock,
): Pick<Board, "account" | "listComments" | "addComment"> {
  // By task, a comment that was posted and has never been listed. It is the only sign of a thread that Joan cuts
  // silently or joan-mcp cannot read, and such a thread would get the same comment in every pass.
  const unlisted = new Map<string, string>();
  // A thread that was written within one second does not show its direction, so that is learnt from the others.
  let listsNewestFirst = false;

  const { me } = api;

  return {
    account:
      me &&
      (async ({ signal } = {}) => {
        const { id, name, email } = await me(signal);
        return {
          id,
          name: name || "Unknown",
          ...(email && { email }),
          bot: false,
          trusted: true,
          self: true,
        };
      }),

    async listComments(id, { signal } = {}) {
      const listed = await api.comments(id, signal);
      listsNewestFirst = isNewestFirst(listed.map((record) => record.created_at)) ?? listsNewestFirst;
      const records = oldestFirst(listed, (record) => record.created_at, listsNewestFirst);
      const awaited = unlisted.get(id);
      if (awaited && !records.some((record) => record.id === awaited)) {
        throw new BoardError(
          "invalid",
          `Joan does not list the comment that was last posted on task ${id}, so its thread is incomplete and the ` +
            "task is left alone. Over MCP, set JOAN_AUTH_TOKEN to use REST. Otherwise, continue in a new task.",
        );
      }
      unlisted.delete(id);
      const authorIds = records.flatMap((record) => record.user_id ?? []);
      const accounts = await accountsOf(authorIds, signal);
      return records.map((record) => toComment(record, accounts.get(record.user_id ?? "")));
    },

    // Joan takes no idempotency key.
    async addComment(taskId, { body }, { signal } = {}) {
      const id = await api.addComment(taskId, body, signal);
      // Over MCP only the thread tells the author and the time.
      const records = await api.comments(taskId, signal).catch((error: unknown) => {
        // The comment is posted, so only a wait that Joan asks for is passed on, and not as a refusal of the write.
        if (!(error instanceof BoardError && error.retryAfterMs)) return undefined;
        throw new BoardError("unavailable", error.message, { retryAfterMs: error.retryAfterMs });
      });
      const posted = records?.find((record) => record.id === id);
      if (records && !posted) unlisted.set(taskId, id);
      if (posted && records && records.length > 1) listsNewestFirst = records[0] === posted;
      return toComment(posted ?? { id, content: body, created_at: new Date(clock.now()).toISOString() });
    },
  };
}
