import type { Repository } from "../contracts/agent.js";
import type { Progress } from "../contracts/diff.js";
import { InputError } from "../errors.js";
import { checklistOf } from "../plan/description-block.js";
import type { PlanDocument } from "../plan/schema.js";
import type { TaskState } from "../workflow/state.js";

async function workOn(plan: PlanDocument, repository: Repository): Promise<Progress["branch"]> {
  try {
    const isCheckedOut = (await repository.currentBranches?.())?.includes(plan.branch);
    const range = { branch: isCheckedOut ? undefined : plan.branch, fallbackBase: plan.commit };
    const diff = await repository.diff?.(range);
    return diff && { range, files: diff.files };
  } catch (error) {
    // No such branch, no git or a shallow clone: the revision is still wanted.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** What has been built so far, for the revision of a plan that was handed over. */
export async function progressOf(
  { task, thread }: TaskState,
  plan: PlanDocument | undefined,
  repository: Repository | undefined,
): Promise<Progress | undefined> {
  if (!thread.events.some(({ type }) => type === "closing")) return undefined;
  const ticked = (checklistOf(task.description)?.items ?? [])
    .filter((item) => item.ticked)
    .map(({ id, text }) => ({ id, text: text.replace(/^\S+\s*/, "") }));
  const branch = plan && repository && (await workOn(plan, repository));
  return { ticked, ...(branch && { branch }) };
}
