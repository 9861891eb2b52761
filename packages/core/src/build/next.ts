// Chooses the task to build now, or says why there is none.
import type { Connection } from "../board/connection.js";
import type { TaskStatus } from "../client/types.js";
import type { Repository } from "../contracts/agent.js";
import type { Task } from "../contracts/task.js";
import type { BuildStatus, NextTask } from "../contracts/team.js";
import { inDependencyOrder } from "../dependency-order.js";
import { Dependencies } from "../related/dependencies.js";
import { surveyAll } from "../task-index/scan.js";
import { type PlannedEntry, plansByFile } from "../team/open-plans.js";
import { buildStateOf, overviewOf, tickedOf } from "../team/overview.js";
import { positionOf } from "../workflow/position.js";

const MAX_REASONS = 10;
/** The search for a circle of blockers reads each task's thread, so it stops after this many. */
const MAX_FOLLOWED = 200;

/** Why a handed-over task cannot be started, as the end of a sentence. */
function obstacleOf({ branch, progress, blockers }: BuildStatus): string | undefined {
  if (branch.state === "merged") return "is merged, and can be closed";
  if (blockers.length > 0) return `waits for ${blockers.map(({ key }) => key).join(", ")}`;
  if (branch.state === "pushed") return `is being built on the pushed branch ${branch.branch}`;
  if (progress.total === 0) return "has no checklist";
  return progress.ticked === progress.total ? "has all its sub-tasks ticked" : undefined;
}

/** A task that has moved on to a column outside the workflow, such as a review, is being built too. */
function isBeingBuilt({ workflow }: Connection, { task, work, branch }: PlannedEntry): boolean {
  const state = buildStateOf({ progress: tickedOf(task), blockers: [], branch, check: work.check });
  return work.isHandedOver && (state !== "ready" || !positionOf(task, workflow).column);
}

/** `ready` is in queue order. An epic comes after its tasks, and a task that collides with work in progress comes last. */
async function choose(
  connection: Connection,
  ready: Task[],
  plans: PlannedEntry[],
  dependencies: Dependencies,
): Promise<Task | undefined> {
  const epics = new Set<string>();
  for (const task of ready) for (const { id } of await dependencies.ancestorsOf(task)) epics.add(id);
  const leaves = ready.filter(({ id }) => !epics.has(id));

  const byFile = plansByFile(plans);
  const inProgress = plans.filter((plan) => plan.branch.state !== "merged" && isBeingBuilt(connection, plan));
  const collides = ({ id }: Task): boolean => {
    const files = plans.find(({ task }) => task.id === id)?.work.files.filter((file) => byFile.has(file));
    return inProgress.some(
      ({ task, work }) => task.id !== id && files?.some((file) => work.files.includes(file)),
    );
  };
  return leaves.find((task) => !collides(task)) ?? leaves[0] ?? ready[0];
}

async function describeCircles(blocked: Task[], dependencies: Dependencies): Promise<string[]> {
  const tasks = new Map(blocked.map((task) => [task.key, task]));
  const edges = new Map<string, string[]>();
  for (const [key, task] of tasks) {
    if (edges.size >= blocked.length + MAX_FOLLOWED) break;
    const blockers = await dependencies.blockingTasks(task);
    edges.set(
      key,
      blockers.map((blocker) => blocker.key),
    );
    for (const blocker of blockers) tasks.set(blocker.key, blocker);
  }
  const circles: string[] = [];
  inDependencyOrder(
    edges.keys(),
    (key) => edges.get(key) ?? [],
    (keys) =>
      circles.push(`These tasks block each other in a circle: ${keys.join(" → ")}. Remove one of the links.`),
  );
  return circles;
}

async function whyNothing(statuses: TaskStatus[], dependencies: Dependencies): Promise<string[]> {
  const blocked = statuses.filter(({ build }) => build?.blockers.length).map(({ task }) => task);
  const reasons = [
    ...(await describeCircles(blocked, dependencies)),
    ...statuses.flatMap(({ task, build }) => (build ? `${task.key} ${obstacleOf(build)}.` : [])),
  ];
  if (reasons.length === 0)
    return ["No task has been handed over, or those that were are paused or sent back."];
  const rest = reasons.splice(MAX_REASONS).length;
  return rest > 0 ? [...reasons, `\`joan-agents status\` lists the other ${rest}.`] : reasons;
}

export async function nextTask(
  connection: Connection,
  repository: Repository | undefined,
): Promise<NextTask> {
  const dependencies = new Dependencies(connection);
  const surveyed = await surveyAll(connection, ["architect"]);
  const { statuses, plans } = await overviewOf(connection, surveyed, dependencies, repository);
  const ready = statuses.filter(({ build }) => build && !obstacleOf(build)).map(({ task }) => task);
  const task = await choose(connection, ready, plans, dependencies);
  return task ? { task } : { reasons: await whyNothing(statuses, dependencies) };
}
