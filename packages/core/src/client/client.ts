import pLimit from "p-limit";
import { type Connection, connect } from "../board/connection.js";
import { findTask, inspect, inspectById, requireTask } from "../board/inspect.js";
import { findByName } from "../board/layout.js";
import { mapTasks } from "../board/open-tasks.js";
import { buildBriefOf } from "../build/brief.js";
import { nextTask } from "../build/next.js";
import { tick } from "../build/tick.js";
import { verify } from "../build/verify.js";
import type { Task } from "../contracts/task.js";
import { InputError } from "../errors.js";
import { taskLookup } from "../judge/task-lookup.js";
import { boundReply } from "../questions/replies.js";
import { Dependencies } from "../related/dependencies.js";
import { renewListingFor } from "../related/links.js";
import { relatedTasks } from "../related/related.js";
import { requirePublicCode } from "../setup/public-code.js";
import { survey, surveyAll } from "../task-index/scan.js";
import { overviewOf } from "../team/overview.js";
import { teamReport } from "../team/report.js";
import { APPROVE, APPROVE_SPLIT, REVISE } from "../thread/commands.js";
import { sameName } from "../workflow/options.js";
import { codeStatus } from "./code-status.js";
import { asQuestion, comment, isUnderReview, requestPlan, requireApprover, withCommand } from "./comments.js";
import { addComment, addTask, closeTask, editTask } from "./edits.js";
import { assignmentOf, questionOf, submit } from "./submissions.js";
import type { ClientOptions, WorkflowClient } from "./types.js";
import { view } from "./views.js";

async function findMissing({ layout, workflow }: Connection): Promise<{ columns: string[]; tags: string[] }> {
  layout.forget();
  const { columns, tags } = await layout.describe();
  const { ready, needsClarification, invalid, planPendingApproval, planned, paused } = workflow.tags;
  const wanted = [ready, needsClarification, invalid, planPendingApproval, planned, paused];
  if (workflow.onlyTag) wanted.push(workflow.onlyTag);
  return {
    columns: Object.values(workflow.columns).filter((name) => !findByName(columns, name)),
    tags: wanted.filter((name) => !findByName(tags, name)),
  };
}

async function list(connection: Connection, filter: { column?: string; tag?: string }): Promise<Task[]> {
  const { layout } = connection;
  const { column, tag: tagName } = filter;
  const columns = column === undefined ? undefined : [await layout.column(column)];
  // A task can have a tag that the board does not describe, such as an organisation's label.
  const tag = tagName === undefined ? undefined : await layout.findTag(tagName);
  const tasks = await mapTasks(connection, { columns, tag }, ({ comments: _comments, ...task }) => task);
  return tasks
    .filter((task) => column === undefined || sameName(task.column, column))
    .filter((task) => tagName === undefined || task.tags.some((name) => sameName(name, tagName)))
    .sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
}

/** Opens a board for a person's use: reading where tasks stand, answering, approving and editing. */
export function boardClient(options: ClientOptions): WorkflowClient {
  const connection: Connection = { ...connect(options), planCache: options.cache };
  const { board, access, layout, workflow } = connection;
  const { repository } = options;
  // A tick reads the description and writes it back, so two at once would lose one.
  const oneAtATime = pLimit(1);

  return {
    columns: async () => (await layout.describe()).columns.map(({ name }) => name),
    findMissing: () => findMissing(connection),
    async setUp() {
      const missing = await findMissing(connection);
      if (missing.columns.length + missing.tags.length > 0) {
        await access
          .writeUntilDone(() => board.create(missing), { onlyIfRefused: true })
          .finally(layout.forget);
      }
      return missing;
    },

    list: (filter = {}) => list(connection, filter),
    survey: () => survey(connection),
    async overview() {
      const surveyed = await surveyAll(connection, ["ba", "architect"]);
      return overviewOf(connection, surveyed, new Dependencies(connection), repository);
    },
    async show(id, { overview } = {}) {
      const task = await findTask(connection, id);
      return task && view(connection, task, overview ? { repository } : undefined);
    },
    report: (period = {}) => teamReport(connection, options.ledger, period),
    lookup: taskLookup(connection),
    async related(id) {
      const { state } = await inspect(connection, await requireTask(connection, id));
      await renewListingFor(connection, state);
      return relatedTasks(connection, state);
    },
    codeStatus: (id) => codeStatus(connection, id, repository),

    add: (task) => addTask(connection, task),
    edit: (id, changes) => editTask(connection, id, changes),
    comment: (id, text, how) => comment(connection, id, text, how),
    async approve(id, { author, revision } = {}) {
      await requireApprover(connection, author);
      if (
        revision !== undefined &&
        !isUnderReview(await view(connection, await requireTask(connection, id)), revision)
      )
        return false;
      await addComment(connection, id, APPROVE, { author });
      return true;
    },
    async approveSplit(id, { author, revision } = {}) {
      await requireApprover(connection, author);
      if (revision !== undefined) {
        const { recommended, recommendation, state } = await view(
          connection,
          await requireTask(connection, id),
        );
        if (recommended !== "split" || state === "to-analyse" || recommendation?.revision !== revision)
          return false;
      }
      await addComment(connection, id, APPROVE_SPLIT, { author });
      return true;
    },
    async revise(id, feedback, how) {
      if (!feedback.trim()) throw new InputError("Say what should change in the plan.");
      await comment(connection, id, withCommand(REVISE, feedback), how);
    },
    async answer(id, answers, how) {
      const given = answers.filter(({ text }) => text.trim());
      if (given.length === 0) throw new InputError("Give an answer to at least one question.");
      await comment(connection, id, boundReply(given), how);
    },
    async explain(id, question, how) {
      if (!question.trim()) throw new InputError("Ask something about the plan.");
      await comment(connection, id, asQuestion(question), how);
    },
    requestPlan: (id, how) => requestPlan(connection, id, how),
    closeTask: (id) => closeTask(connection, id),
    setPaused: (id, paused) =>
      editTask(connection, id, { [paused ? "addTags" : "removeTags"]: [workflow.tags.paused] }),

    next: async () => (await nextTask(connection, repository)).task,
    findNext: () => nextTask(connection, repository),
    brief: (id) => buildBriefOf(connection, id, repository, options.builderGuidance),
    tick: (id, subtasks) => oneAtATime(() => tick(connection, id, [subtasks].flat())),
    verify: (how = {}) => verify(connection, repository, how),

    async assignment(id) {
      await requirePublicCode(connection, repository);
      const inspection = await inspectById(connection, id);
      return inspection && assignmentOf(connection, inspection, repository);
    },
    async question(id) {
      const inspection = await inspectById(connection, id);
      return inspection && questionOf(connection, inspection);
    },
    async submit(id, submission) {
      await requirePublicCode(connection, submission.repository ?? repository);
      return submit(connection, id, submission);
    },
  };
}
