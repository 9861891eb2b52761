import type { Connection } from "../board/connection.js";
import { groupedBy } from "../board/open-tasks.js";
import type { PlanBrief, Repository } from "../contracts/agent.js";
import type { Task } from "../contracts/task.js";
import { InputError } from "../errors.js";
import {
  BRANCH_TEMPLATE_RULE,
  branchName,
  branchOfTitle,
  isBranchTemplate,
  isValidBranch,
} from "../plan/branch.js";
import { notesWithCaveats } from "../plan/caveats.js";
import type { Plan, PlanDocument } from "../plan/schema.js";
import { readBranchLine } from "../workflow/comments.js";
import type { TaskState } from "../workflow/state.js";

const byTitle = (template: string) => groupedBy(({ title }) => branchOfTitle(title, template));
/** The open tasks keep a lookup for each function that they are given, so each template has one. */
const lookups = new Map<string, ReturnType<typeof byTitle>>();

/** Names a branch that no other open task and no existing branch shares. */
async function freeBranch(
  { openTasks, workflow }: Connection,
  task: Task,
  repository: Repository,
): Promise<string> {
  const { branch: template } = workflow;
  if (!isBranchTemplate(template)) throw new InputError(`workflow.branch ${BRANCH_TEMPLATE_RULE}.`);
  const byBranch = lookups.get(template) ?? byTitle(template);
  lookups.set(template, byBranch);
  openTasks.expireIfOlderThan(task);
  const claims = await openTasks.lookup(byBranch);
  const existing = (await repository.branches()).map((name) => name.toLowerCase());
  const isTaken = (branch: string): boolean =>
    claims.idsOf(branch).some((id) => id !== task.id) ||
    existing.some((name) => name === branch.toLowerCase() || name.startsWith(`${branch.toLowerCase()}/`));
  return branchName(task, template, isTaken);
}

function whatChanged(revision: NonNullable<PlanBrief["revision"]>, { changes }: Plan): string {
  if (revision.plan) return changes || "The plan was written again.";
  return `The earlier plan could not be read, so this one replaces it and needs its own approval. ${changes ?? ""}`;
}

/**
 * Looks up what code adds to a plan, its branch and commit, and returns the function that adds it. Call it before the
 * planner, so that a failed look-up wastes no model call and the commit is the one that the planner read.
 */
export async function preparePlanDocument(
  { task, plan: earlier }: TaskState,
  brief: PlanBrief,
  repository: Repository,
  connection: Connection,
): Promise<(plan: Plan) => Promise<PlanDocument>> {
  const { revision, criteria } = brief;
  const kept = revision?.plan?.branch ?? readBranchLine(earlier?.event.text ?? "");
  const branch = kept && isValidBranch(kept) ? kept : await freeBranch(connection, task, repository);
  const commit = await repository.head();
  return async (plan) => {
    const changes = revision && whatChanged(revision, plan);
    const notes = await notesWithCaveats(plan, brief, repository);
    return { ...plan, notes, changes, title: task.title, branch, criteria, commit };
  };
}
