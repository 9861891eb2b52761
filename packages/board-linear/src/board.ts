import { randomUUID } from "node:crypto";
import { type Board, BoardError, type CallOptions, type Tag, type Task } from "@joan-agents/core";
import { uploadedFiles } from "./attachments.js";
import { changeFeed } from "./changes.js";
import { allPages, createClient, type LinearConnection, nodesOf, type Page } from "./client.js";
import { createOnce } from "./create-once.js";
import { descriptionWriter } from "./description.js";
import { issueDocuments } from "./documents.js";
import { ID_TAKEN, LABEL_NOT_ON_ISSUE, NOT_FOUND } from "./failures.js";
import { CLOSED_STATE_TYPES, PRIORITIES, toColumns, toTask, userToAuthor } from "./mapping.js";
import { profileMentions } from "./mentions.js";
import {
  createIssue,
  readIssue,
  readIssueLabels,
  readIssues,
  readViewer,
  searchIssues,
  updateIssue,
} from "./operations.js";
import { issueRelations } from "./relations.js";
import type { IssueNode } from "./replies.js";
import { scopeOf } from "./scope.js";
import { cancelledState, createMissing, loadSetup } from "./setup.js";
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
  async function taskOf(issue: IssueNode, options?: CallOptions): Promise<Task> {
    const task = toTask(issue, await labelsOf(issue.id, options, issue.labels));
    const comments = threads.complete(issue.comments);
    return comments ? { ...task, comments } : task;
  }
  async function getTask(id: string, options?: CallOptions): Promise<Task | undefined> {
    const variables = { id, withComments: true };
    const reply = await client.attempt(readIssue, variables, { ...options, expected: NOT_FOUND });
    // An issue that has left the team or the project keeps its id, but is gone from this board.
    return reply && scope.contains(reply.issue) ? taskOf(reply.issue, options) : undefined;
  }
  async function update(id: string, input: object, options?: CallOptions): Promise<void> {
    await client.send(updateIssue, { id, input }, options);
  }

  return {
    id: ["linear", settings.team.toUpperCase(), settings.project].filter(Boolean).join(":"),
    // Linear's real limits on text are not known. These are cautious.
    guestsCanTag: true,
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
        ...scope.filter,
        state: columns
          ? { name: { in: columns.map(({ name }) => name) } }
          : { type: { nin: CLOSED_STATE_TYPES } },
        labels: tag && { some: { name: { eqIgnoreCase: tag.name } } },
      };
      const issues = nodesOf(async (after) => {
        const reply = await client.send(
          readIssues,
          { ...scope.variables, filter, after, withComments },
          options,
        );
        scope.confirm(reply.teams.nodes);
        return reply.issues;
      });
      for await (const issue of issues) {
        const task = await taskOf(issue, options);
        if (!task.closed) yield task;
      }
    },
    getTask,
    async createTask(draft, options) {
      const { title, description, column, tags = [], priority = "none", parentId, idempotencyKey } = draft;
      const { teamId, projectId } = await loadSetup(client, scope, options);
      const input = {
        teamId,
        projectId,
        parentId,
        title,
        description,
        stateId: column.id,
        labelIds: tags.map(({ id }) => id),
        priority: PRIORITIES.indexOf(priority),
      };
      return createOnce(["issue", teamId, idempotencyKey ?? randomUUID()], {
        async create(id) {
          const variables = { input: { ...input, id } };
          const reply = await client.attempt(createIssue, variables, { ...options, expected: ID_TAKEN });
          return reply && taskOf(reply.issueCreate.issue, options);
        },
        find: (id) => getTask(id, options),
      });
    },
    editTask: (id, { title, description }, options) => update(id, { title, description }, options),
    setBlock: descriptionWriter(client),
    setPriority: (id, priority, options) => update(id, { priority: PRIORITIES.indexOf(priority) }, options),
    moveTask: (id, column, options) => update(id, { stateId: column.id }, options),
    addTag: (id, tag, options) => update(id, { addedLabelIds: [tag.id] }, options),
    async removeTag(id, tag, options) {
      const input = { removedLabelIds: [tag.id] };
      if (await client.attempt(updateIssue, { id, input }, { ...options, expected: LABEL_NOT_ON_ISSUE }))
        return;
      // Either the label is already removed, or the issue has another of that name, such as a parent team's.
      const sameNamed = (await labelsOf(id, options)).find(({ name }) => name === tag.name);
      if (sameNamed) await update(id, { removedLabelIds: [sameNamed.id] }, options);
    },

    listComments: threads.listComments,
    addComment: threads.addComment,
    account: async (options) =>
      userToAuthor((await client.send(readViewer, {}, options)).viewer, trustedBots),
    listAttachments: uploadedFiles(settings),
    mention: profileMentions(client),
    closingLine: ({ key }) => `Closes ${key}`,
    listChanges: changeFeed(client, scope),
    ...issueRelations(client, scope),
    async searchTasks({ words, limit, onlyClosed, skipComments }, options) {
      if (words.length === 0) return [];
      const filter = { ...scope.filter, ...(onlyClosed && { state: { type: { in: CLOSED_STATE_TYPES } } }) };
      const variables = { term: words.join(" "), filter, includeComments: !skipComments };
      const found = await client.send(searchIssues, variables, options);
      const issues = found.searchIssues.nodes.filter((issue) => !issue.trashed && scope.contains(issue));
      return Promise.all(issues.slice(0, limit).map((issue) => taskOf(issue, options)));
    },
    async closeTask(id, options) {
      const task = await getTask(id, options);
      if (!task) throw new BoardError("not-found", `There is no issue ${id} on this board.`);
      if (task.closed) return;
      await update(id, { stateId: cancelledState(await loadSetup(client, scope, options)).id }, options);
    },
    documents: issueDocuments(client),
    parseWebhook: (request) => parseWebhook(request, webhookSecret, scope),
  };
}
