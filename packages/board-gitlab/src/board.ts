import type { Board, ColumnNames } from "@joan-agents/core";
import { labelColumns, waitForLateCreate } from "@joan-agents/core/adapter";
import { issueAttachments } from "./attachments.js";
import { changeFeed } from "./changes.js";
import { createClient, type GitLabConnection, HOSTED } from "./client.js";
import { descriptionWriter } from "./description.js";
import { diagnose } from "./diagnose.js";
import { assertLabels, checkedLabel, issueLabels, listLabels } from "./labels.js";
import { ISSUE_TYPES, OFF_BOARD, toTask } from "./mapping.js";
import { issueNotes } from "./notes.js";
import { createPeople } from "./people.js";
import { openProject } from "./project.js";
import { escapeQuickActions } from "./quick-actions.js";
import { canHoldTasks, issueRelations } from "./relations.js";
import { issueReply } from "./replies.js";
import { issueSearch } from "./search.js";
import { parseWebhook } from "./webhook.js";

/** The options of `gitlabBoard`. */
export interface GitLabBoardOptions extends GitLabConnection {
  /** The project's full path, such as `acme/web/shop`, its URL or its id. */
  repo: string;
  /** The labels that stand for columns: the same names as the workflow's. By default To Do, Analyse and Development. */
  columns?: Partial<ColumnNames>;
  /** A webhook's secret token, or its signing token (`whsec_…`). Without it, every delivery is refused. */
  webhookSecret?: string;
  /** The usernames of other bots that run or ran the agents here, so that their comments are recognised. */
  trustedBots?: readonly string[];
  /** The least time between two writes. Default 1 second on GitLab.com, which takes 60 notes a minute, and else 200 ms. */
  writeIntervalMs?: number;
}

/** GitLab holds a million characters, and escaping quick actions adds at most a third. */
const MAX_TEXT_LENGTH = 750_000;
/** As a filter, these do not name one label. */
const UNFILTERABLE = /^(?:none|any)$|,/i;

/** One project's issues as a board: three labels are the columns, and a plan goes into the thread. */
export function gitlabBoard(settings: GitLabBoardOptions): Board {
  const columns = labelColumns(settings.columns);
  const client = createClient(settings);
  const project = openProject(client, settings.repo);
  const people = createPeople(client, project, settings.trustedBots ?? []);
  const { writeIntervalMs = client.root === HOSTED ? 1000 : 200 } = settings;

  return {
    id: `gitlab:${client.root.replace(/^\w+:\/\//, "")}/${project.name}`.toLowerCase(),
    guestsCanTag: true,
    limits: { commentLength: MAX_TEXT_LENGTH, descriptionLength: MAX_TEXT_LENGTH, writeIntervalMs },
    // It does not claim `keepsMarkdown`, because GitLab trims text and this adapter escapes quick actions.
    hidesHtmlComments: true,

    async *listTasks(wanted, options) {
      const labels = wanted.tag && !UNFILTERABLE.test(wanted.tag.id) ? wanted.tag.id : undefined;
      for (const issue_type of ISSUE_TYPES) {
        // Oldest first, so that a new issue changes only the last page.
        const query = { state: "opened", issue_type, labels, order_by: "created_at", sort: "asc" };
        for await (const issue of client.list(`${project.path}/issues`, issueReply, { ...options, query })) {
          const task = toTask(issue, columns);
          if (task.column === OFF_BOARD || !columns.matches(task, wanted)) continue;
          yield wanted.withComments && issue.user_notes_count === 0 ? { ...task, comments: [] } : task;
        }
      }
    },
    async getTask(id, options) {
      const issue = await project.findIssue(id, options);
      return issue && toTask(issue, columns);
    },
    async createTask(draft, options) {
      const wanted = await columns.forDraft(draft, () => listLabels(client, project, options));
      const parent = draft.parentId ? await project.issue(draft.parentId, options) : undefined;
      // This is one write, so that a new task is never public or unlabelled for a moment. `linkTask` then sets its parent.
      const body = {
        title: draft.title,
        description: escapeQuickActions(draft.description),
        labels: wanted.map(({ id }) => checkedLabel(id)),
        issue_type: parent && canHoldTasks(parent) ? "task" : "issue",
        confidential: parent?.confidential,
      };
      const issue = await client
        .json("POST", `${project.path}/issues`, issueReply, { ...options, body })
        .catch(waitForLateCreate);
      assertLabels(issue, body.labels);
      return toTask(issue, columns);
    },
    async editTask(id, { title, description }, options) {
      await project.update(
        id,
        { title, description: description && escapeQuickActions(description) },
        options,
      );
    },
    setBlock: descriptionWriter(client, project),
    async closeTask(id, options) {
      await project.update(id, { state_event: "close" }, options);
    },
    searchTasks: issueSearch(client, project, columns),

    ...issueLabels(client, project, columns),
    ...issueNotes(client, project, people),
    account: async (options) => people.author(await people.self(options), options),
    mention: people.mention,
    // GitLab also accepts an issue's address, which is right in every project.
    closingLine: ({ key, url = key }, where) => `Closes ${where?.fromOtherRepository ? url : key}`,
    listAttachments: issueAttachments(client, project),
    ...issueRelations(client, project),
    listChanges: changeFeed(client, project),

    async isPublic(options) {
      // An internal project is open to everyone who can sign in.
      const { visibility, issues_access_level } = await project.facts(options);
      return visibility !== "private" && issues_access_level !== "private";
    },
    async repositoryUrls(options) {
      const { path_with_namespace, ssh_url_to_repo, repository_access_level } = await project.facts(options);
      // A public project can keep its code to its members.
      if (repository_access_level !== "enabled") return [];
      return [`${client.root}/${path_with_namespace}`, ssh_url_to_repo].filter((url) => url !== undefined);
    },
    diagnose: (options) => diagnose(client, project, people, options),
    parseWebhook: (request) => parseWebhook(request, settings.webhookSecret, project.name),
  };
}
