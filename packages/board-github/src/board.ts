import type { Board, CallOptions, ColumnNames } from "@joan-agents/core";
import { labelColumns, setBlockWithHistory, waitForLateCreate } from "@joan-agents/core/adapter";
import { sameName } from "@joan-agents/core/internal";
import { issueAttachments } from "./attachments.js";
import { changeFeed } from "./changes.js";
import { createClient, type GitHubConnection } from "./client.js";
import { issueComments } from "./comments.js";
import { descriptionHistory } from "./edits.js";
import { labelRequests, labelsIgnored } from "./labels.js";
import { toTask } from "./mapping.js";
import { issueRelations } from "./relations.js";
import { type Issue, issueReply, issuesReply, repositoryReply } from "./replies.js";
import { openRepository } from "./repository.js";
import { searchIssues } from "./search.js";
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
  const labels = labelRequests(client, repository);

  const update = (id: string, body: object, options?: CallOptions): Promise<Issue> =>
    client.json("PATCH", repository.issuePath(id), issueReply, { ...options, body });

  return {
    id: `github:${repository.name.toLowerCase()}`,
    guestsCanTag: true,
    limits: { commentLength: 65_536, descriptionLength: 65_536, writeIntervalMs },
    keepsMarkdown: true,
    hidesHtmlComments: true,
    ...columns.boardMembers({ ...labels, writeIntervalMs }),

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
      const issue = await client
        .json("POST", `${repository.path}/issues`, issueReply, { ...options, body })
        .catch(waitForLateCreate);
      if (!wanted.every((name) => issue.labels.some((label) => sameName(label.name, name)))) {
        throw labelsIgnored(`created issue ${issue.number}, but dropped its labels`);
      }
      return toTask(issue, columns);
    },
    async editTask(id, { title, description }, options) {
      await update(id, { title, body: description }, options);
    },
    setBlock: setBlockWithHistory({
      read: async (id, options) => (await repository.existing(id, options)).body ?? "",
      save: async (id, body, options) => (await update(id, { body }, options)).body ?? "",
      history: (id, options) => descriptionHistory(client, repository, id, options),
    }),
    ...issueComments(client, repository, trustedBots),
    listAttachments: issueAttachments(client, repository),

    listChanges: changeFeed(client, repository),
    ...issueRelations(client, repository),
    searchTasks: async (search, options) =>
      (await searchIssues(client, repository, search, options)).map((issue) => toTask(issue, columns)),
    async closeTask(id, options) {
      if ((await repository.existing(id, options)).state === "closed") return;
      await update(id, { state: "closed", state_reason: "not_planned" }, options);
    },

    closingLine: ({ key }, where) => `Closes ${where?.fromOtherRepository ? repository.name : ""}${key}`,
    isPublic: repository.isPublic,
    async repositoryUrls(options) {
      const { html_url, ssh_url } = await client.get(repository.path, repositoryReply, options);
      return [html_url, ssh_url].filter((url) => url !== undefined);
    },
    diagnose: repository.diagnose,
    parseWebhook: (request) => parseWebhook(request, webhookSecret, repository.name),
  };
}
