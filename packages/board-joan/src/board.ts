import { type Board, type Clock, type ColumnNames, type Comment, systemClock } from "@joan-agents/core";
import { accountBook } from "./accounts.js";
import { connect, type JoanConnectionOptions } from "./connect.js";
import { diagnose } from "./diagnose.js";
import { attachedDocuments } from "./documents.js";
import { oldestFirst, toComment } from "./mapping.js";
import { taskMethods } from "./tasks.js";
import { parseWebhook } from "./webhook.js";

/** The options of `joanBoard`. */
export interface JoanBoardOptions extends JoanConnectionOptions {
  projectId: string;
  /** The project's `webhook_secret`. Without it, every delivery is refused. */
  webhookSecret?: string;
  /** The workflow's columns, if they are not named as usual. A move then sets the status that Joan expects. */
  columns?: Partial<ColumnNames>;
  clock?: Clock;
}

/** A Joan project as a board. Call `close` when you are done, which ends the MCP server if one was started. */
export function joanBoard(options: JoanBoardOptions): Board {
  const { projectId, webhookSecret, clock = systemClock } = options;
  const connection = connect(options);
  const { api, warn } = connection;
  const accountsOf = accountBook(api, projectId, clock);

  return {
    id: `joan:${projectId}`,
    // Joan states no limit for a description.
    limits: { commentLength: 10_000, descriptionLength: 2 ** 20 },
    ...taskMethods(api, projectId, options.columns ?? {}),

    async listComments(id, { signal } = {}): Promise<Comment[]> {
      const records = oldestFirst(await api.comments(id, signal), (record) => record.created_at);
      const authorIds = records.flatMap((record) => record.user_id ?? []);
      const accounts = await accountsOf(authorIds, signal);
      return records.map((record) => toComment(record, accounts.get(record.user_id ?? "")));
    },
    // Joan takes no idempotency key.
    addComment: async (id, { body }, { signal } = {}) => toComment(await api.addComment(id, body, signal)),

    documents: attachedDocuments(api, warn),
    parseWebhook: (request) => parseWebhook(request, { projectId, webhookSecret }),
    diagnose: ({ signal } = {}) => diagnose(connection, projectId, clock.now(), signal),
    close: async () => api.close?.(),
  };
}
