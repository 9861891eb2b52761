import { type Board, type CallOptions, type ColumnNames, InputError, type Task } from "@joan-agents/core";
import { all, resolveWorkflow } from "@joan-agents/core/adapter";
import { sameName } from "@joan-agents/core/internal";
import { attachmentLister } from "./attachments.js";
import { createClient, type JiraConnection } from "./client.js";
import { openComments } from "./comments.js";
import { openCreator } from "./create.js";
import { criteriaSection, withSection } from "./criteria-field.js";
import { diagnose } from "./diagnose.js";
import { openIssues, quoted } from "./issues.js";
import { priorityOf, toTask } from "./mapping.js";
import { openMentions } from "./mentions.js";
import { openPeople } from "./people.js";
import { openProject } from "./project.js";
import { relationMethods } from "./relations.js";
import { changeReply, editScreenReply, type Issue } from "./replies.js";
import { LIMITS, newDocument } from "./rich-text.js";
import { textEditMethods } from "./text-edits.js";
import { ISSUE, openTransitions } from "./transitions.js";
import { parseWebhook } from "./webhook.js";

/** The options of `jiraBoard`. */
export interface JiraBoardOptions extends JiraConnection {
  /** The project's key, such as `SHOP`. */
  project: string;
  /** The name or id of the type of new issues. By default Task, else Story, else the first. */
  issueType?: string;
  /** The id of the custom field that holds acceptance criteria, such as `customfield_10042`. */
  criteriaField?: string;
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

const CHANGE = { shape: changeReply, fields: ["updated"] };

/** A label cannot hold a space. Names are matched without spaces and hyphens, so the label still matches the tag. */
const labelOf = (name: string): string => name.trim().replace(/\s+/g, "-");

/** One Jira Cloud project as a board: statuses are the columns, labels the tags, and a plan goes into the thread. */
export function jiraBoard(settings: JiraBoardOptions): Board {
  const { fields: values = {}, criteriaField, writeIntervalMs = 300 } = settings;
  const workflow = resolveWorkflow({ columns: settings.columns });
  const client = createClient(settings);
  const project = openProject(client, settings.project);
  const issues = openIssues(client, project);
  const transitions = openTransitions(issues, values);
  const creator = openCreator(client, project, issues, settings);
  const people = openPeople(client, project);
  const mentions = openMentions(client, project);
  const comments = openComments(project, issues, people, mentions);
  const taskView = { ...ISSUE, fields: [...ISSUE.fields, ...(criteriaField ? [criteriaField] : [])] };
  const threadView = { ...ISSUE, fields: [...taskView.fields, "comment"] };
  // The site's list of labels can be huge, so this holds only the workflow's labels and those seen on issues.
  const labels = new Set((settings.tags ?? Object.values(workflow.tags)).map(labelOf));

  async function taskOf(issue: Issue, options?: CallOptions): Promise<Task> {
    for (const label of issue.fields.labels ?? []) labels.add(label);
    const task = toTask(issue, await project.facts(options), client.site);
    const { comment } = issue.fields;
    const isWholeThread = comment && comment.comments.length === comment.total;
    return {
      ...task,
      description: withSection(task.description, criteriaSection(issue, criteriaField)),
      ...(isWholeThread && { comments: await comments.toThread(comment.comments, options) }),
    };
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
      const view = withComments ? threadView : taskView;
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
      const recent = changed.filter(({ fields }) => since && Date.parse(fields.updated) >= Date.parse(since));
      return { taskIds: recent.map(({ id }) => id), asOf };
    },
    async searchTasks({ words, limit, onlyClosed }, options) {
      // `text` covers the summary, the description and comments. Terms are in lower case, since AND, OR and NOT are operators even within quotes.
      const terms = words.flatMap((word) => word.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []);
      if (terms.length === 0) return [];
      const anyTerm = `(${terms.map((term) => `text ~ ${quoted(term)}`).join(" OR ")})`;
      const where = onlyClosed ? [anyTerm, "statusCategory = Done"] : [anyTerm];
      const found = await all(issues.search({ where, limit }, taskView, options));
      return Promise.all(found.map((issue) => taskOf(issue, options)));
    },
    async getTask(id, options) {
      // First, so that a wrong project or server is not taken for a missing task.
      await project.facts(options);
      const issue = await issues.find(id, threadView, options);
      return issue && taskOf(issue, options);
    },

    checkText({ description }) {
      newDocument("description", description);
    },
    async createTask(draft, options) {
      const earlier = await creator.findEarlier(draft, options);
      const issue = await issues.get(earlier ?? (await creator.create(draft, options)), taskView, options);
      const { status } = issue.fields;
      // If someone has started on the issue of an earlier attempt, it stays as it is.
      if (earlier && status.statusCategory?.key !== "new") return taskOf(issue, options);
      const wasIncomplete = await creator.complete(issue, draft, options);
      const needsMove = status.id !== draft.column.id;
      if (needsMove) await transitions.move(issue.id, draft.column, options);
      return taskOf(
        wasIncomplete || needsMove ? await issues.get(issue.id, taskView, options) : issue,
        options,
      );
    },
    ...textEditMethods(client, issues, criteriaField),
    async setPriority(id, priority, options) {
      const screen = (await issues.send("GET", id, "/editmeta", options)).parse(editScreenReply).fields;
      const allowed = screen.priority?.allowedValues ?? [];
      const rank = allowed.find((value) => priorityOf(value) === priority);
      if (!rank) {
        const names =
          allowed.map(({ name }) => name).join(", ") || "nothing, since the field is not on its edit screen";
        throw new InputError(`Jira has no priority like "${priority}" for this issue. It offers ${names}.`);
      }
      await issues.edit(id, { fields: { priority: { id: rank.id } } }, options);
    },
    moveTask: transitions.move,
    closeTask: transitions.close,
    addTag: (id, tag, options) => issues.edit(id, { update: { labels: [{ add: tag.id }] } }, options),
    removeTag: (id, tag, options) => issues.edit(id, { update: { labels: [{ remove: tag.id }] } }, options),

    listComments: comments.listComments,
    addComment: comments.addComment,
    account: people.self,
    mention: mentions.mention,
    listAttachments: attachmentLister(client, issues, comments),
    ...relationMethods(client, project, issues),
    parseWebhook: (request) => parseWebhook(request, settings, project),
    isPublic: async (options) => (await project.facts(options)).isService,
    async diagnose(options) {
      const parts = {
        client,
        people,
        issues,
        transitions,
        creator,
        values,
        criteriaField,
        columns: workflow.columns,
      };
      return diagnose(parts, await project.facts(options), options);
    },
  };
}
