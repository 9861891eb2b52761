import { type Board, BoardError, type ColumnNames } from "@joan-agents/core";
import { editConflict, labelColumns, searchByWord, waitForLateCreate } from "@joan-agents/core/adapter";
import { sameName } from "@joan-agents/core/internal";
import { createAccounts } from "./accounts.js";
import { issueAttachments } from "./attachments.js";
import { changeFeed } from "./changes.js";
import { createClient, type GiteaConnection, PAGE_SIZE } from "./client.js";
import { issueComments } from "./comments.js";
import { diagnose } from "./diagnose.js";
import { labelFilter, labelRequests } from "./labels.js";
import { checkTitle, toTask } from "./mapping.js";
import { issueRelations } from "./relations.js";
import { issueReply, issuesReply } from "./replies.js";
import { openRepository } from "./repository.js";
import { webhookParser } from "./webhook.js";

/** The options of `giteaBoard`. */
export interface GiteaBoardOptions extends GiteaConnection {
  /** As `owner/name`. */
  repo: string;
  /** The labels that stand for columns: the same names as the workflow's. By default To Do, Analyse and Development. */
  columns?: Partial<ColumnNames>;
  /** The secret of a Gitea webhook. Without it, every delivery is refused. */
  webhookSecret?: string;
}

/** Gitea sets no limit. At three bytes a character, this passes a proxy that allows 1 MiB, as nginx does. */
const MAX_TEXT_LENGTH = 250_000;
/** Each word costs a request. */
const MAX_SEARCH_WORDS = 6;

/**
 * One repository's issues as a board: three labels are the columns, and a plan goes into the thread. It has no
 * `documents`, since whoever opened an issue can attach files to it, and Gitea does not tell who did.
 */
export function giteaBoard(settings: GiteaBoardOptions): Board {
  const columns = labelColumns(settings.columns);
  const client = createClient(settings);
  const repository = openRepository(client, settings.repo);
  const labels = labelRequests(client, repository);
  const accounts = createAccounts(client, repository);
  const issuesPath = `${repository.path}/issues`;

  return {
    id: `gitea:${client.root.replace(/^https?:\/\//, "")}/${repository.name}`.toLowerCase(),
    limits: { commentLength: MAX_TEXT_LENGTH, descriptionLength: MAX_TEXT_LENGTH },
    keepsMarkdown: true,
    hidesHtmlComments: true,
    ...columns.boardMembers(labels),

    async *listTasks(wanted, options) {
      const byTag = wanted.tag && labelFilter(wanted.tag, await labels.list(options));
      const query = { state: "open", type: "issues", labels: byTag };
      // The newest come first, so an issue that is opened meanwhile pushes one that was seen onto the next page.
      const seen = new Set<string>();
      for await (const issue of client.list(issuesPath, issuesReply, { ...options, query })) {
        const task = toTask(issue, columns);
        if (seen.has(task.id) || !columns.matches(task, wanted)) continue;
        seen.add(task.id);
        yield wanted.withComments && issue.comments === 0 ? { ...task, comments: [] } : task;
      }
    },
    async getTask(id, options) {
      const issue = await repository.issue(id, options);
      return issue && toTask(issue, columns);
    },
    checkText: ({ title }) => checkTitle(title),
    async createTask(draft, options) {
      checkTitle(draft.title);
      const wanted = await columns.forDraft(draft, () => labels.list(options));
      const body = {
        title: draft.title,
        body: draft.description,
        labels: wanted.map(({ id }) => Number(id)),
      };
      const issue = await client
        .json("POST", issuesPath, issueReply, { ...options, body })
        .catch(waitForLateCreate);
      const dropped = wanted.find(({ name }) => !issue.labels.some((label) => sameName(label.name, name)));
      if (!dropped) return toTask(issue, columns);
      throw new BoardError(
        "forbidden",
        `Gitea created issue ${issue.number} without its label '${dropped.name}'. The token's account needs write access to the repository.`,
      );
    },
    async editTask(id, { title, description }, options) {
      if (title !== undefined) checkTitle(title);
      const body = { title, body: description };
      await client.json("PATCH", repository.issuePath(id), issueReply, { ...options, body });
    },
    async setBlock(id, rewrite, options) {
      const issue = await repository.existing(id, options);
      // Gitea 1.26 and later answer 409 when `content_version` is out of date. Earlier releases do not have it.
      const body = { body: rewrite(issue.body), content_version: issue.content_version };
      if (body.body === issue.body) return;
      const reply = await client.send("PATCH", repository.issuePath(id), { ...options, body, accept: [409] });
      if (reply.status === 409) throw editConflict();
      reply.parse(issueReply);
    },
    account: async (options) => accounts.author(await accounts.self(options), options),
    mention: accounts.mention,
    closingLine: ({ key }, where) => `Closes ${where?.fromOtherRepository ? repository.name : ""}${key}`,
    listAttachments: issueAttachments(client, repository),
    ...issueComments(client, repository, accounts),

    listChanges: changeFeed(client, repository),
    ...issueRelations(client, repository),
    searchTasks: (search, options) =>
      searchByWord(search, MAX_SEARCH_WORDS, async (q) => {
        const query = { q, state: search.onlyClosed ? "closed" : "all", type: "issues", limit: PAGE_SIZE };
        const issues = await client.json("GET", issuesPath, issuesReply, { ...options, query });
        return issues.map((issue) => toTask(issue, columns));
      }),
    async closeTask(id, options) {
      if ((await repository.existing(id, options)).state === "closed") return;
      await client.json("PATCH", repository.issuePath(id), issueReply, {
        ...options,
        body: { state: "closed" },
      });
    },

    isPublic: async (options) => !(await repository.facts(options)).private,
    async repositoryUrls(options) {
      const { html_url, ssh_url, has_code } = await repository.facts(options);
      // Behind a proxy, the address that Gitea calls its own can differ from `apiUrl`.
      return has_code === false ? [] : [`${client.root}/${repository.name}`, html_url, ssh_url];
    },
    diagnose: (options) => diagnose(client, repository, accounts, options),
    parseWebhook: webhookParser(settings.webhookSecret, repository, accounts),
  };
}
