import type { Board, Clock, ColumnNames } from "@joan-agents/core";
import { systemClock } from "@joan-agents/core/internal";
import { accountBook } from "./accounts.js";
import { commentMethods } from "./comments.js";
import { connect, type JoanConnectionOptions } from "./connect.js";
import { diagnose } from "./diagnose.js";
import { attachedDocuments, attachedFiles } from "./documents.js";
import { openLayout } from "./layout.js";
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
  const { projectId, webhookSecret, columns = {}, clock = systemClock } = options;
  const connection = connect(options);
  const { api, warn } = connection;
  const layout = openLayout(api, projectId, columns);
  const accountsOf = accountBook(api, projectId, clock);

  return {
    id: `joan:${projectId}`,
    // Joan states no limit for a description.
    limits: { commentLength: 10_000, descriptionLength: 2 ** 20 },
    hidesAuthorIds: connection.transport === "mcp",
    describe: layout.describe,
    create: layout.create,
    ...taskMethods(api, projectId, columns, layout, accountsOf),
    ...commentMethods(api, accountsOf, clock),
    documents: attachedDocuments(api, warn),
    listAttachments: attachedFiles(api),
    parseWebhook: (request) => parseWebhook(request, { projectId, webhookSecret }),
    diagnose: ({ signal } = {}) => diagnose(connection, projectId, clock.now(), signal),
    close: async () => api.close?.(),
  };
}
