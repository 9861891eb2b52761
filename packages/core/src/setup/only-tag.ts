// When a board needs `workflow.onlyTag`, and which work that tag would hide from the agents.
import type { WorkflowClient } from "../client/types.js";
import type { Board } from "../contracts/board.js";
import type { Task } from "../contracts/task.js";
import { resolveWorkflow, sameName, type Workflow, type WorkflowOptions } from "../workflow/options.js";
import { type CheckResult, ok } from "./check.js";

const ONLY_TAG = "joan-agents";
const MAX_NAMED = 5;

const hasTag = ({ tags }: Task, name: string): boolean => tags.some((tag) => sameName(tag, name));

/** Whether agents have begun on a task and not yet handed it over. */
function isInFlight(task: Task, { columns, tags }: Workflow): boolean {
  return (
    sameName(task.column, columns.analyse) &&
    [tags.needsClarification, tags.ready, tags.planPendingApproval].some((name) => hasTag(task, name))
  );
}

/**
 * The `onlyTag` that keeps a first run off an old backlog and strangers' tasks, or `null` when none is needed.
 * Set `isNew` to false for a board that was configured before: if agents have worked on it, it needs no tag.
 */
export async function suggestOnlyTag(
  board: Board,
  { workflow: options, isNew = true }: { workflow?: WorkflowOptions; isNew?: boolean } = {},
): Promise<string | null> {
  if (isNew && (await board.isPublic?.())) return ONLY_TAG;
  const workflow = resolveWorkflow(options);
  let hasTasks = false;
  for await (const task of board.listTasks({})) {
    if (isNew) return ONLY_TAG;
    if (isInFlight(task, workflow) || hasTag(task, workflow.tags.planned)) return null;
    hasTasks = true;
  }
  return hasTasks ? ONLY_TAG : null;
}

/** A board does not tell which configs share it. The sign is that our tag is in use, and each of the others has a tag that ours never have. */
function mayBeOfOtherConfigs(others: Task[], ours: Task[], workflow: Workflow): boolean {
  const known = [...Object.values(workflow.tags), ...new Set(ours.flatMap(({ tags }) => tags))];
  const isUnknown = (tag: string): boolean => !known.some((name) => sameName(name, tag));
  return ours.length > 0 && others.every(({ tags }) => tags.some(isUnknown));
}

/** Names the tasks in flight that lack the `onlyTag`, which the agents would silently stop working on. */
export async function findWorkLeftOut(
  client: WorkflowClient,
  options?: WorkflowOptions,
): Promise<CheckResult | undefined> {
  const workflow = resolveWorkflow(options);
  const { onlyTag } = workflow;
  if (!onlyTag) return undefined;
  const leftOut = (await client.list({ column: workflow.columns.analyse })).filter(
    (task) => isInFlight(task, workflow) && !hasTag(task, onlyTag),
  );
  const keys = leftOut.map(({ key }) => key.replace(/\s+/g, " "));
  if (keys.length === 0) return undefined;
  const tasks = keys.length === 1 ? "1 task" : `${keys.length} tasks`;
  const named = keys.slice(0, MAX_NAMED).join(", ") + (keys.length > MAX_NAMED ? ", …" : "");
  const message = `The agents will not carry on with ${tasks} in flight without the tag ${onlyTag}: ${named}.`;
  if (mayBeOfOtherConfigs(leftOut, await client.list({ tag: onlyTag }), workflow))
    return ok(
      `${message} They have other tags, so another config may work on them. If none does, add that tag.`,
    );
  return { level: "warning", message, remedy: 'Add that tag, or set "workflow.onlyTag" to null.' };
}
