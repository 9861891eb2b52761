import type { Connection } from "../board/connection.js";
import { requireTask } from "../board/inspect.js";
import { mapTasks } from "../board/open-tasks.js";
import type { Repository } from "../contracts/agent.js";
import { InputError } from "../errors.js";
import { hasKey } from "../plan/branch.js";
import { checklistOf } from "../plan/description-block.js";
import { requirePublicCode } from "../setup/public-code.js";
import { wasEditedSince } from "../workflow/changes-since.js";
import { remarksOn } from "../workflow/proposal.js";
import { requirementsIn } from "../workflow/requirements.js";
import { type PlannedTask, readPlannedTask } from "./approved.js";
import { checkBranch } from "./check-branch.js";
import { renderResult } from "./render-result.js";
import { postResult } from "./report.js";
import type { Verification, VerifyOptions } from "./types.js";

const NAME_IT = "Name the task: `joan-agents verify ID`.";

/** Anyone who can write a task can write a checklist, so a match counts only if its thread has that plan. */
async function findByBranch(connection: Connection, names: string[]): Promise<PlannedTask> {
  if (names.length === 0) throw new InputError(`No branch is checked out to find the task by. ${NAME_IT}`);
  const listed = await mapTasks(connection, {}, (task) => {
    const { description, key } = task;
    const isPlanned = names.some(
      (name) => description.includes(name) && checklistOf(description)?.branch === name,
    );
    return isPlanned || names.some((name) => hasKey(name, key)) ? [{ task, isPlanned }] : [];
  });
  // A planned name can hold another task's key, as in `feature/undo-t-1`.
  const named = listed.flat().filter(({ isPlanned }) => isPlanned);
  const matches: PlannedTask[] = [];
  for (const { task } of named.length > 0 ? named : listed.flat()) {
    const planned = await readPlannedTask(connection, task);
    if (planned.state.plan) matches.push(planned);
  }
  const [only, second] = matches;
  if (only && !second) return only;
  const keys = matches.map(({ state }) => state.task.key).join(", ");
  const subject = only ? `Several tasks (${keys}) have` : "No open task has";
  throw new InputError(`${subject} an approved plan for the branch ${names.join(" or ")}. ${NAME_IT}`);
}

export async function verify(
  connection: Connection,
  repository: Repository | undefined,
  options: VerifyOptions,
): Promise<Verification> {
  if (!repository?.diff || !repository.currentBranches)
    throw new InputError("There is no repository to verify. Give `boardClient` one from `openCodebase`.");
  if (options.post) await requirePublicCode(connection, repository);
  const names = options.branch ? [options.branch] : await repository.currentBranches();
  const { state, plan, objection } =
    options.id === undefined
      ? await findByBranch(connection, names)
      : await readPlannedTask(connection, await requireTask(connection, options.id));
  const { id, key, title, description } = state.task;
  if (objection !== undefined)
    throw new InputError(`${key} has no approved plan to verify against. ${objection}`);
  if (names.length > 0 && !names.some((name) => name === plan.branch || hasKey(name, key))) {
    const message = `The plan's branch is ${plan.branch}, and the work that is compared with it is on ${names[0]}.`;
    connection.emit({ type: "warning", message });
  }

  const diff = await repository.diff({ base: options.base, fallbackBase: plan.commit });
  const task = { id, key, title, description: requirementsIn(description) };
  const remarks = (state.plan ? remarksOn(state.plan) : [])
    .map(({ comment, text }) => `${comment.author.name} wrote:\n${text}`)
    .join("\n\n");
  const requirementsChanged = state.plan !== undefined && wasEditedSince(state.plan.event);
  const result = await checkBranch(
    connection,
    { task, plan, remarks, diff },
    { ...options, requirementsChanged },
  );
  const posted = options.post === true && (await postResult(connection, result, diff.head));
  return { ...result, posted, markdown: renderResult(result) };
}
