import { type Board, type CallOptions, type ColumnNames, InputError, type Task } from "@joan-agents/core";
import { all, resolveWorkflow } from "@joan-agents/core/adapter";
import { sameName } from "@joan-agents/core/internal";
import { createClient, type JiraConnection } from "./client.js";
import { commentMethods } from "./comments.js";
import { openCreator, summaryOf } from "./create.js";
import { diagnose } from "./diagnose.js";
import { openIssues, quoted } from "./issues.js";
import { markdownOf, priorityOf, toTask } from "./mapping.js";
import { openProject } from "./project.js";
import { relationMethods } from "./relations.js";
import { changeReply, editScreenReply, type Issue } from "./replies.js";
import { editedDescription, LIMITS } from "./rich-text.js";
import { ISSUE, openTransitions } from "./transitions.js";
import { parseWebhook } from "./webhook.js";

/** The options of `jiraBoard`. */
export interface JiraBoardOptions extends JiraConnection {
  /** The project's key, such as `SHOP`. */
  project: string;
  /** The name or id of the type of new issues. By default Task, else Story, else the first. */
  issueType?: string;
  /** Values for empty fields on a transition's or a new issue's screen, by the field's id, as Jira's API takes them. */
  fields?: Readonly<Record<string, unknown>>;
  /** The workflow's columns, whose transitions `diagnose` checks. By default To Do, Analyse and Development. */
  columns?: Partial<ColumnNames>;
  /** The names of the workflow's tags and of `onlyTag`. By default the usual tags. */
  tags?: readonly string[];
  /** The secret of a Jira webhook. Without it, every delivery is refused. */
  webhookSecret?: string;
  /** The least time between two writes. Default 300 ms, which keeps to Jira's limit for one issue. */
  writeIntervalMs?: number;
}

const WITH_THREAD = { ...ISSUE, fields: [...ISSUE.fields, "comment"] };
const CHANGE = { shape: changeReply, fields: ["updated"] };

/** A label cannot hold a space. Names are matched without spaces and hyphens, so it still stands for the tag. */
const labelOf = (name: string): string => name.trim().replace(/\s+/g, "-");

/** One Jira Cloud project as a board: statuses are the columns, labels the tags, and a plan goes into the thread. */
export function jiraBoard(settings: JiraBoardOptions): Board {
  const { fields: values = {}, webhookSecret, writeIntervalMs = 300 } = settings;
  const workflow = resolveWorkflow({ columns: settings.columns });
  const client = createClient(settings);
  const project = openProject(client, settings.project);
  const issues = openIssues(client, project);
  const transitions = openTransitions(issues, values);
  const creator = openCreator(client, project, issues, settings);
  // A label exists only while it is used, and the site's list of them can be huge. These are ours, and those seen.
  const labels = new Set((settings.tags ?? Object.values(workflow.tags)).map(labelOf));

  async function taskOf(issue: Issue, options?: CallOptions): Promise<Task> {
    for (const label of issue.fields.labels ?? []) labels.add(label);
    return toTask(issue, await project.facts(options), client.site);
  }

  async function edit(id: string, body: object, options?: CallOptions): Promise<void> {
    await issues.send("PUT", id, "", { ...options, body });
  }

  async function rewritten(
    id: string,
    rewrite: (markdown: string) => string,
    options?: CallOptions,
  ): Promise<object> {
    const { description } = (await issues.get(id, ISSUE, options)).fields;
    return { description: editedDescription(description, rewrite(markdownOf(description))) };
  }

  return {
    id: `jira:${new URL(client.site).host}/${project.key}`,
    limits: { ...LIMITS, writeIntervalMs },

    async describe(options) {
      const { columns } = await project.refresh(options);
      return { columns, tags: [...labels].map((name) => ({ id: name, name })) };
    },
    async create({ columns, tags }, options) {
      for (const name of tags) labels.add(labelOf(name));
      if (columns.length === 0) return;
      const present = (await project.facts(options)).columns.map(({ name }) => name);
      throw new InputError(
        `${project.key} lacks these statuses: ${columns.join(", ")}. Ask a Jira admin to add them to its workflow, or use statuses that it has, as in \`joan-agents init --column analyse=NAME\`. It has: ${present.join(", ")}.`,
      );
    },

    async *listTasks({ columns, tag, withComments }, options) {
      if (columns?.length === 0) return;
      const where = [
        "statusCategory != Done",
        ...(columns ? [`status in (${columns.map(({ id }) => Number(id)).join(", ")})`] : []),
        ...(tag ? [`labels = ${quoted(tag.id)}`] : []),
      ];
      const view = withComments ? WITH_THREAD : ISSUE;
      // An import lists the whole board to learn what it has added already, so that list must not lag.
      const newest = columns ? [] : await all(issues.unindexed(view, options));
      const listed = new Set<string>();
      for (const source of [newest, issues.search({ where, order: "key ASC" }, view, options)]) {
        for await (const issue of source) {
          const task = await taskOf(issue, options);
          const isTagged = !tag || task.tags.some((name) => sameName(name, tag.name));
          if (isTagged && !task.closed && !listed.has(task.id)) yield task;
          listed.add(task.id);
        }
      }
    },
    async listChanges(since, options) {
      // A quoted time would be read in the account's zone, and to the minute.
      const query = since
        ? { where: [`updated >= ${Date.parse(since)}`], order: "key ASC" }
        : { order: "updated DESC", limit: 1 };
      const changed = await all(issues.search(query, CHANGE, options));
      const asOf = changed
        .map(({ fields }) => fields.updated)
        .sort()
        .at(-1);
      // In case Jira rounds the time down, which would list the same issues on every poll.
      const news = changed.filter(({ fields }) => since && Date.parse(fields.updated) >= Date.parse(since));
      return { taskIds: news.map(({ id }) => id), asOf };
    },
    async searchTasks({ words, limit, onlyClosed }, options) {
      // In lower case, since AND, OR and NOT are operators even within quotes.
      const terms = words.flatMap((word) => word.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []);
      if (terms.length === 0) return [];
      const anyTerm = `(${terms.map((term) => `text ~ ${quoted(term)}`).join(" OR ")})`;
      const where = onlyClosed ? [anyTerm, "statusCategory = Done"] : [anyTerm];
      const found = await all(issues.search({ where, limit }, ISSUE, options));
      return Promise.all(found.map((issue) => taskOf(issue, options)));
    },
    async getTask(id, options) {
      // First, so that a wrong project or server is not taken for a missing task.
      await project.facts(options);
      const issue = await issues.find(id, WITH_THREAD, options);
      return issue && taskOf(issue, options);
    },

    async createTask(draft, options) {
      const earlier = await creator.findEarlier(draft, options);
      let issue = await issues.get(earlier ?? (await creator.create(draft, options)), ISSUE, options);
      const { status } = issue.fields;
      // An issue of an earlier attempt that someone has started on stays where it is.
      if (status.id !== draft.column.id && (!earlier || status.statusCategory?.key === "new")) {
        await transitions.move(issue.id, draft.column, options);
        issue = await issues.get(issue.id, ISSUE, options);
      }
      return taskOf(issue, options);
    },
    async editTask(id, { title, description }, options) {
      const fields = {
        ...(title !== undefined && { summary: summaryOf(title) }),
        ...(description !== undefined && (await rewritten(id, () => description, options))),
      };
      await edit(id, { fields }, options);
    },
    setBlock: async (id, rewrite, options) =>
      edit(id, { fields: await rewritten(id, rewrite, options) }, options),
    async setPriority(id, priority, options) {
      const screen = (await issues.send("GET", id, "/editmeta", options)).parse(editScreenReply).fields;
      const allowed = screen.priority?.allowedValues ?? [];
      const rank = allowed.find((value) => priorityOf(value) === priority);
      if (!rank) {
        const names =
          allowed.map(({ name }) => name).join(", ") || "nothing, since the field is not on its edit screen";
        throw new InputError(`Jira has no priority like "${priority}" for this issue. It offers ${names}.`);
      }
      await edit(id, { fields: { priority: { id: rank.id } } }, options);
    },
    moveTask: transitions.move,
    closeTask: transitions.close,
    addTag: (id, tag, options) => edit(id, { update: { labels: [{ add: tag.id }] } }, options),
    removeTag: (id, tag, options) => edit(id, { update: { labels: [{ remove: tag.id }] } }, options),

    ...commentMethods(project, issues),
    ...relationMethods(client, project, issues),
    parseWebhook: (request) => parseWebhook(request, webhookSecret, project),
    isPublic: async (options) => (await project.facts(options)).isService,
    async diagnose(options) {
      const parts = { client, issues, transitions, creator, values, columns: workflow.columns };
      return diagnose(parts, await project.facts(options), options);
    },
  };
}
