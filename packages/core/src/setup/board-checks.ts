import type { TaskStatus, WorkflowClient } from "../client/types.js";
import type { Board, Finding } from "../contracts/board.js";
import type { Author } from "../contracts/task.js";
import { maskSecrets } from "../secrets.js";
import { sameName, type Workflow, type WorkflowOptions } from "../workflow/options.js";
import { type CheckResult, ok } from "./check.js";
import { findWorkLeftOut } from "./only-tag.js";

/** A board that has the workflow's columns, with where each of its tasks stands. */
interface SurveyedBoard {
  board: Board;
  client: WorkflowClient;
  workflow: Workflow;
  survey: TaskStatus[];
}

const THREADS_SAMPLED = 5;

const NOBODY_CAN_APPROVE: Finding = {
  level: "error",
  message:
    '"workflow.approvers" is set, but this board does not tell who wrote a comment, so nobody can approve.',
  remedy:
    'Where the board has a REST transport, set "board.transport" to "rest". Otherwise remove the approvers.',
};

/** Reports an error if `approvers` is set on a board that does not identify authors. It makes no request. */
export function checkApprovers(board: Board, workflow?: WorkflowOptions): Finding | undefined {
  return board.hidesAuthorIds && workflow?.approvers?.length ? NOBODY_CAN_APPROVE : undefined;
}

export async function checkLayout(client: WorkflowClient, boardName: string): Promise<CheckResult[]> {
  const { columns, tags } = await client.findMissing();
  const remedy = (key: string): string =>
    `Run \`joan-agents init\` to create what is missing, or name your own under "workflow.${key}".`;
  const results = [ok(`Reached ${boardName}.`)];
  if (columns.length > 0) {
    const message = `Missing columns: ${columns.join(", ")}.`;
    results.push({ level: "error", message, remedy: remedy("columns") });
  }
  if (tags.length > 0) {
    const message = `Missing tags: ${tags.join(", ")}. The agents create a tag when they first add it.`;
    results.push({ level: "warning", message, remedy: remedy("tags") });
  }
  if (results.length === 1) results.push(ok("The board has every column and tag of the workflow."));
  return results;
}

async function checkStranded({ survey }: SurveyedBoard): Promise<CheckResult[]> {
  const stranded = survey.filter(({ state }) => state === "stranded");
  if (stranded.length === 0) return [ok("No task is stranded.")];
  return stranded.map(({ task, problem, remedy }) => ({
    level: "warning",
    message: `${task.key} '${maskSecrets(task.title)}' is stranded. ${problem}`.replace(/\s+/g, " "),
    remedy,
  }));
}

async function checkOnlyTag({ board, client, workflow, survey }: SurveyedBoard): Promise<CheckResult[]> {
  if (!workflow.onlyTag) {
    const message = "Anyone can add a task to this board, and so spend the model budget.";
    const remedy = 'Set "workflow.onlyTag", and the agents touch only the tasks that you give that tag.';
    return (await board.isPublic?.()) ? [{ level: "warning", message, remedy }] : [];
  }
  const leftOut = await findWorkLeftOut(client, workflow);
  const results = leftOut ? [leftOut] : [];
  if (survey.every(({ state }) => state === "outside")) {
    results.push({
      level: "warning",
      message: `No task has the tag ${workflow.onlyTag}, so the agents have nothing to do.`,
      remedy: 'Tag some tasks, or set "workflow.onlyTag" to null.',
    });
  }
  return results;
}

/** An adapter can leave author ids empty without declaring it, so a few real threads are sampled. */
async function checkAuthorIds({ board, workflow, survey }: SurveyedBoard): Promise<CheckResult[]> {
  if (workflow.approvers.length === 0) return [];
  if (board.hidesAuthorIds) return [NOBODY_CAN_APPROVE];
  for (const { task } of survey.filter(({ state }) => state !== "to-analyse").slice(0, THREADS_SAMPLED)) {
    const comments = await board.listComments(task.id);
    if (comments.length > 0)
      return comments.every(({ author }) => author.id === "") ? [NOBODY_CAN_APPROVE] : [];
  }
  return [];
}

async function checkApproverEmails({ board, workflow, survey }: SurveyedBoard): Promise<CheckResult[]> {
  const addresses = workflow.approvers.filter((approver) => /^[^@\s]+@[^@\s]+$/.test(approver));
  if (addresses.length === 0 || board.hidesAuthorIds) return [];
  const authors: Author[] = [];
  const commentedOn = survey.filter(({ task, since }) => since !== task.createdAt);
  for (const { task } of [...new Set([...commentedOn, ...survey])].slice(0, THREADS_SAMPLED)) {
    authors.push(...(await board.listComments(task.id)).map(({ author }) => author));
  }
  if (authors.some(({ id, email }) => email || id.includes("@"))) return [];
  const evidence =
    authors.length > 0
      ? "this board gives no e-mail address for the authors of its comments, so they cannot approve"
      : "no comment shows yet that this board gives its authors' addresses. If it gives none, they cannot approve";
  return [
    {
      level: "warning",
      message: `"workflow.approvers" names ${addresses.join(", ")} by e-mail, but ${evidence}.`,
      remedy:
        "List their account ids instead. `joan-agents task show --json` shows the id of each comment's author.",
    },
  ];
}

async function checkDuplicateTags({ board, workflow }: SurveyedBoard): Promise<CheckResult[]> {
  const { tags } = await board.describe();
  return Object.values(workflow.tags).flatMap((name) => {
    const matches = tags.filter((tag) => sameName(tag.name, name)).map((tag) => `"${tag.name}"`);
    if (matches.length < 2) return [];
    return {
      level: "warning",
      message: `The labels ${matches.join(" and ")} each match the tag ${name}, so the agents read and remove any of them as that tag.`,
      remedy: 'Merge or rename them, or choose another name under "workflow.tags".',
    };
  });
}

/** The checks that read the board's tasks, in the order of the report. */
export const TASK_CHECKS: ((board: SurveyedBoard) => Promise<CheckResult[]>)[] = [
  checkStranded,
  checkOnlyTag,
  checkAuthorIds,
  checkApproverEmails,
  checkDuplicateTags,
];
