import {
  type Board,
  BoardError,
  type CallOptions,
  type ColumnNames,
  type Comment,
  sameName,
  systemClock,
} from "@joan-agents/core";
import { all, createClient, type GitHubConnection } from "./client.js";
import { createLabels, labelsIgnored } from "./labels.js";
import { inOrder, isColumn, priorityOf, toComment, toLayout, toTask } from "./mapping.js";
import { commentReply, commentsReply, issueReply, issuesReply } from "./replies.js";
import { openRepository } from "./repository.js";
import { createTrust } from "./trust.js";
import { parseWebhook } from "./webhook.js";

/** The options of `githubBoard`. */
export interface GitHubBoardOptions extends GitHubConnection {
  /** As `owner/name`. */
  repo: string;
  /** The labels that stand for columns: the same names as the workflow's. By default To Do, Analyse and Development. */
  columns?: Partial<ColumnNames>;
  /** The secret of a GitHub webhook. Without it, every delivery is refused. */
  webhookSecret?: string;
  /** Other bots that run the agents here, such as `github-actions[bot]`, so that their comments are recognised. */
  trustedBots?: readonly string[];
  /** The least time between two writes. Default 1 second, as GitHub advises. */
  writeIntervalMs?: number;
}

const COLUMN_COLOR = "1d76db";
const TAG_COLOR = "d4c5f9";

/** One repository's issues as a board: three labels are the columns, and a plan goes into the thread. */
export function githubBoard(settings: GitHubBoardOptions): Board {
  const { webhookSecret, trustedBots = [], writeIntervalMs = 1000 } = settings;
  const { todo = "To Do", analyse = "Analyse", development = "Development" } = settings.columns ?? {};
  const columns = { todo, analyse, development };
  const client = createClient(settings);
  const repository = openRepository(client, settings.repo);
  const labels = createLabels(client, repository);
  const trust = createTrust(client, repository, trustedBots);

  /** The runner spaces calls, but cannot see that one of them makes several writes. */
  const betweenWrites = (options?: CallOptions): Promise<void> =>
    systemClock.sleep(writeIntervalMs, options?.signal);

  return {
    id: `github:${repository.name.toLowerCase()}`,
    limits: { commentLength: 65_536, descriptionLength: 65_536, writeIntervalMs },

    describe: async (options) => toLayout(await labels.list(options), columns),
    async create(missing, options) {
      const stranger = missing.columns.find((name) => !isColumn(name, columns));
      if (stranger !== undefined) {
        throw new BoardError(
          "invalid",
          `This GitHub board's columns are ${inOrder(columns).join(", ")}. To use '${stranger}', name it in \`workflow.columns\`.`,
        );
      }
      const present = await labels.list(options);
      const lacking = [...missing.columns, ...missing.tags].filter(
        (name) => !present.some((label) => sameName(label, name)),
      );
      for (const [index, name] of lacking.entries()) {
        if (index > 0) await betweenWrites(options);
        await labels.create(name, isColumn(name, columns) ? COLUMN_COLOR : TAG_COLOR, options);
      }
    },

    async *listTasks({ columns: wanted, tag, withComments }, options) {
      // Oldest first, so that a new issue changes only the last page. A comma would split the tag in two.
      const byTag = tag && !tag.id.includes(",") ? `&labels=${encodeURIComponent(tag.id)}` : "";
      const path = `${repository.path}/issues?state=open&sort=created&direction=asc${byTag}`;
      for await (const issue of client.list(path, issuesReply, options)) {
        const task = toTask(issue, columns);
        const inColumn = wanted?.some(({ name }) => sameName(name, task.column)) ?? true;
        const hasTag = !tag || task.tags.some((name) => sameName(name, tag.name));
        if (issue.pull_request || !inColumn || !hasTag) continue;
        yield withComments && issue.comments === 0 ? { ...task, comments: [] } : task;
      }
    },
    async getTask(id, options) {
      const issue = await repository.issue(id, options);
      return issue && toTask(issue, columns);
    },
    async createTask({ title, description, column, tags = [], priority = "none" }, options) {
      const wanted = [column.id, ...tags.map(({ id }) => id)];
      if (priority !== "none" && priorityOf(wanted) === "none") {
        const existing = (await labels.list(options)).find((label) => priorityOf([label]) === priority);
        if (existing) wanted.push(existing);
      }
      const body = { title, body: description, labels: wanted };
      const issue = await client.write("POST", `${repository.path}/issues`, body, issueReply, options);
      if (!wanted.every((name) => issue.labels.some((label) => sameName(label.name, name)))) {
        throw labelsIgnored(`created issue ${issue.number}, but dropped its labels`);
      }
      return toTask(issue, columns);
    },
    async editTask(id, { title, description }, options) {
      await client.write(
        "PATCH",
        repository.issuePath(id),
        { title, body: description },
        issueReply,
        options,
      );
    },
    async moveTask(id, column, options) {
      // The new label goes on first: in between, an issue with none would be back in To Do.
      for (const label of await labels.add(id, column.id, options)) {
        if (!isColumn(label, columns) || sameName(label, column.name)) continue;
        await betweenWrites(options);
        await labels.remove(id, label, options);
      }
    },
    async addTag(id, tag, options) {
      await labels.add(id, tag.id, options);
    },
    removeTag: (id, tag, options) => labels.remove(id, tag.id, options),

    async listComments(id, options) {
      const thread: Comment[] = [];
      for (const comment of await all(
        client.list(`${repository.issuePath(id)}/comments`, commentsReply, options),
      )) {
        thread.push(toComment(comment, await trust.trusts(comment.user, options)));
      }
      return thread;
    },
    async addComment(id, { body }, options) {
      // Posting without knowing who we are would leave a comment that no later pass can recognise.
      await trust.self(options);
      const path = `${repository.issuePath(id)}/comments`;
      return toComment(await client.write("POST", path, { body }, commentReply, options), true);
    },

    isPublic: repository.isPublic,
    diagnose: repository.diagnose,
    parseWebhook: (request) => parseWebhook(request, webhookSecret, repository.name),
  };
}
