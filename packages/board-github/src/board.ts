import { type Board, BoardError, type CallOptions, type ColumnNames, type Comment } from "@joan-agents/core";
import { all, labelColumns } from "@joan-agents/core/adapter";
import { sameName, systemClock } from "@joan-agents/core/internal";
import { changeFeed } from "./changes.js";
import { createClient, type GitHubConnection } from "./client.js";
import { createLabels, labelsIgnored } from "./labels.js";
import { toComment, toTask } from "./mapping.js";
import { issueRelations } from "./relations.js";
import { commentReply, commentsReply, issueReply, issuesReply, repositoryReply } from "./replies.js";
import { openRepository } from "./repository.js";
import { searchIssues } from "./search.js";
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

/** One repository's issues as a board: three labels are the columns, and a plan goes into the thread. */
export function githubBoard(settings: GitHubBoardOptions): Board {
  const { webhookSecret, trustedBots = [], writeIntervalMs = 1000 } = settings;
  const columns = labelColumns(settings.columns);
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
    keepsMarkdown: true,
    hidesHtmlComments: true,
    priorityInTags: true,

    describe: async (options) => columns.layout(await labels.list(options)),
    async create(missing, options) {
      for (const [index, { name, color }] of columns
        .toCreate(missing, await labels.list(options))
        .entries()) {
        if (index > 0) await betweenWrites(options);
        await labels.create(name, color, options);
      }
    },

    async *listTasks(query, options) {
      const { tag, withComments } = query;
      // Oldest first, so that a new issue changes only the last page. A comma would split the tag in two.
      const byTag = tag && !tag.id.includes(",") ? `&labels=${encodeURIComponent(tag.id)}` : "";
      const path = `${repository.path}/issues?state=open&sort=created&direction=asc${byTag}`;
      for await (const issue of client.list(path, issuesReply, options)) {
        const task = toTask(issue, columns);
        if (issue.pull_request || !columns.matches(task, query)) continue;
        yield withComments && issue.comments === 0 ? { ...task, comments: [] } : task;
      }
    },
    async getTask(id, options) {
      const issue = await repository.issue(id, options);
      return issue && toTask(issue, columns);
    },
    async createTask(draft, options) {
      const wanted = (await columns.forDraft(draft, () => labels.list(options))).map(({ id }) => id);
      const body = { title: draft.title, body: draft.description, labels: wanted };
      const issue = await client.json("POST", `${repository.path}/issues`, issueReply, { ...options, body });
      if (!wanted.every((name) => issue.labels.some((label) => sameName(label.name, name)))) {
        throw labelsIgnored(`created issue ${issue.number}, but dropped its labels`);
      }
      return toTask(issue, columns);
    },
    async editTask(id, { title, description }, options) {
      const body = { title, body: description };
      await client.json("PATCH", repository.issuePath(id), issueReply, { ...options, body });
    },
    async moveTask(id, column, options) {
      // The new label goes on first: in between, an issue with none would be back in To Do.
      for (const { name } of columns.leftBehind(await labels.add(id, column.id, options), column)) {
        await betweenWrites(options);
        await labels.remove(id, name, options);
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
      return toComment(await client.json("POST", path, commentReply, { ...options, body: { body } }), true);
    },

    listChanges: changeFeed(client, repository),
    ...issueRelations(client, repository),
    searchTasks: async (search, options) =>
      (await searchIssues(client, repository, search, options)).map((issue) => toTask(issue, columns)),
    async closeTask(id, options) {
      const body = { state: "closed", state_reason: "not_planned" };
      const issue = await repository.issue(id, options);
      if (!issue) throw new BoardError("not-found", `There is no issue ${id} in ${repository.name}.`);
      if (issue.state === "open")
        await client.json("PATCH", repository.issuePath(id), issueReply, { ...options, body });
    },

    isPublic: repository.isPublic,
    async repositoryUrls(options) {
      const { html_url, ssh_url } = await client.get(repository.path, repositoryReply, options);
      return [html_url, ssh_url].filter((url) => url !== undefined);
    },
    diagnose: repository.diagnose,
    parseWebhook: (request) => parseWebhook(request, webhookSecret, repository.name),
  };
}
