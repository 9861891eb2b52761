import type { Board, CallOptions, Comment, Tag, Task } from "@joan-agents/core";
import { allPages, createClient, type LinearConnection, type Page, paged } from "./client.js";
import { issueDocuments } from "./documents.js";
import { LABEL_NOT_ON_ISSUE, NOT_FOUND } from "./failures.js";
import { CLOSED_STATE_TYPES, PRIORITIES, toColumns, toTask } from "./mapping.js";
import { createIssue, readIssue, readIssueLabels, readIssues, updateIssue } from "./operations.js";
import type { IssueNode } from "./replies.js";
import { scopeOf } from "./scope.js";
import { createMissing, loadSetup } from "./setup.js";
import { createThreads } from "./threads.js";
import { parseWebhook } from "./webhook.js";

/** The options of `linearBoard`. */
export interface LinearBoardOptions extends LinearConnection {
  /** The team's key, such as `ENG`, or its id. */
  team: string;
  /** A project's name or id. Only its issues are on the board. */
  project?: string;
  /** The signing secret of a Linear webhook. Without it, every delivery is refused. */
  webhookSecret?: string;
  /** The user ids of other apps that run the agents on this team, so that their comments are recognised. */
  trustedBots?: readonly string[];
  /** The column that `create` makes a started state. All others are unstarted. Default `Development`. */
  startedColumn?: string;
  /** The least time between two writes. None by default. */
  writeIntervalMs?: number;
}

/** One Linear team as a board: states are columns, labels are tags, and a plan is a document of its issue. */
export function linearBoard(settings: LinearBoardOptions): Board {
  const { webhookSecret, trustedBots = [], startedColumn = "Development", writeIntervalMs } = settings;
  const client = createClient(settings);
  const scope = scopeOf(settings);
  const threads = createThreads(client, trustedBots);

  function labelsOf(id: string, options?: CallOptions, first?: Page<Tag>): Promise<Tag[]> {
    return allPages(
      async (after) => (await client.send(readIssueLabels, { id, after }, options)).issue.labels,
      first,
    );
  }
  async function taskOf(
    issue: IssueNode,
    comments: Comment[] | undefined,
    options?: CallOptions,
  ): Promise<Task> {
    const task = toTask(issue, await labelsOf(issue.id, options, issue.labels));
    return comments ? { ...task, comments } : task;
  }
  async function update(id: string, input: object, options?: CallOptions): Promise<void> {
    await client.send(updateIssue, { id, input }, options);
  }

  return {
    id: ["linear", settings.team.toUpperCase(), settings.project].filter(Boolean).join(":"),
    // Linear's real limits on text are not known. These are cautious.
    limits: { commentLength: 50_000, descriptionLength: 200_000, writeIntervalMs },

    async describe(options) {
      const { states, tags } = await loadSetup(client, scope, options);
      return { columns: toColumns(states), tags };
    },
    async create(missing, options) {
      const setup = await loadSetup(client, scope, options);
      await createMissing(client, setup, { ...missing, startedColumn }, options);
    },

    async *listTasks({ columns, tag, withComments = false }, options) {
      if (columns?.length === 0) return;
      const filter = {
        team: scope.variables.team,
        project: scope.variables.project,
        state: columns
          ? { name: { in: columns.map(({ name }) => name) } }
          : { type: { nin: CLOSED_STATE_TYPES } },
        labels: tag && { some: { name: { eqIgnoreCase: tag.name } } },
      };
      const issues = paged(async (after) => {
        const reply = await client.send(
          readIssues,
          { ...scope.variables, filter, after, withComments },
          options,
        );
        scope.confirm(reply.teams.nodes);
        return reply.issues;
      });
      for await (const issue of issues) {
        const task = await taskOf(issue, issue.comments && threads.recall(issue.id, issue.comments), options);
        if (!task.closed) yield task;
      }
    },
    async getTask(id, options) {
      const reply = await client.attempt(
        readIssue,
        { id, withComments: true },
        { ...options, expected: NOT_FOUND },
      );
      // An issue that has left the team or the project keeps its id, but is gone from this board.
      if (!reply || !scope.holds(reply.issue)) return undefined;
      const { issue } = reply;
      return taskOf(issue, issue.comments && threads.complete(issue.comments), options);
    },
    async createTask({ title, description, column, tags = [], priority = "none" }, options) {
      const { teamId, projectId } = await loadSetup(client, scope, options);
      const input = {
        teamId,
        projectId,
        title,
        description,
        stateId: column.id,
        labelIds: tags.map(({ id }) => id),
        priority: PRIORITIES.indexOf(priority),
      };
      const { issueCreate } = await client.send(createIssue, { input }, options);
      return taskOf(issueCreate.issue, undefined, options);
    },
    editTask: (id, { title, description }, options) => update(id, { title, description }, options),
    moveTask: (id, column, options) => update(id, { stateId: column.id }, options),
    addTag: (id, tag, options) => update(id, { addedLabelIds: [tag.id] }, options),
    async removeTag(id, tag, options) {
      const input = { removedLabelIds: [tag.id] };
      if (await client.attempt(updateIssue, { id, input }, { ...options, expected: LABEL_NOT_ON_ISSUE }))
        return;
      // Either it is off already, or the issue bears another label of that name, such as a parent team's.
      const namesake = (await labelsOf(id, options)).find(({ name }) => name === tag.name);
      if (namesake) await update(id, { removedLabelIds: [namesake.id] }, options);
    },

    listComments: threads.listComments,
    addComment: threads.addComment,
    documents: issueDocuments(client),
    parseWebhook: (request) => parseWebhook(request, webhookSecret, scope),
  };
}
