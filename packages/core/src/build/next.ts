// Chooses the task to build now, or says why there is none. A thread costs a request, so few are read.
import type { Connection } from "../board/connection.js";
import { inspectIfPresent } from "../board/inspect.js";
import { normalKey } from "../board/open-tasks.js";
import { byRank, rankOf } from "../board/rank.js";
import type { Repository } from "../contracts/agent.js";
import type { Task } from "../contracts/task.js";
import type { BuildStatus, NextTask } from "../contracts/team.js";
import { inDependencyOrder } from "../dependency-order.js";
import { Dependencies } from "../related/dependencies.js";
import { writtenLinksOf } from "../related/links.js";
import { byParent } from "../related/related.js";
import { isInScope } from "../task-index/scan.js";
import { type PlannedEntry, plansByFile, readOpenPlans } from "../team/open-plans.js";
import { buildStateOf, tickedOf } from "../team/overview.js";
import { positionOf } from "../workflow/position.js";
import { phaseOf } from "../workflow/step.js";

const MAX_REASONS = 10;
/** The search for a circle of blockers reads each task's thread, so it stops after this many. */
const MAX_FOLLOWED = 200;

/** A task that is tagged as planned. Only its thread tells whether it is still handed over. */
interface Candidate extends Pick<BuildStatus, "branch" | "progress"> {
  task: Task;
  collides: boolean;
  namesParent: boolean;
  /** Reads the thread, once. */
  isHandedOver(): Promise<boolean>;
}

/** Why git or the checklist leaves nothing to start, as the end of a sentence. */
function whyNoWork({ branch, progress }: Candidate): string | undefined {
  if (branch.state === "merged") return "is merged, and can be closed";
  if (branch.state === "pushed") return `is being built on the pushed branch ${branch.branch}`;
  if (progress.total === 0) return "has no checklist";
  return progress.ticked === progress.total ? "has all its sub-tasks ticked" : undefined;
}

const isUnfinished = ({ branch, progress }: Candidate): boolean =>
  branch.state !== "merged" && progress.ticked < progress.total;

/** A task that has moved on to a column outside the workflow, such as a review, is being built too. */
function isBeingBuilt({ workflow }: Connection, { task, work, branch }: PlannedEntry): boolean {
  const state = buildStateOf({ progress: tickedOf(task), blockers: [], branch, check: work.check });
  return work.isHandedOver && (state !== "ready" || !positionOf(task, workflow).column);
}

/** In queue order. */
async function findCandidates(
  connection: Connection,
  dependencies: Dependencies,
  repository: Repository | undefined,
): Promise<Candidate[]> {
  const plans = await readOpenPlans(connection, repository);
  const byId = new Map(plans.map((plan) => [plan.task.id, plan]));
  const byFile = plansByFile(plans);
  const inProgress = plans.filter((plan) => plan.branch.state !== "merged" && isBeingBuilt(connection, plan));

  async function readIsHandedOver(task: Task): Promise<boolean> {
    const inspection = await inspectIfPresent(connection, task);
    if (inspection) dependencies.noteWritten(task.id, writtenLinksOf(inspection.state));
    return inspection !== undefined && phaseOf(inspection.step) === "handed-over";
  }

  function candidateOf({ task }: { task: Task }): Candidate {
    const { work, branch } = byId.get(task.id) ?? {};
    const files = work?.files.filter((file) => byFile.has(file)) ?? [];
    let isHandedOver: Promise<boolean> | undefined;
    return {
      task,
      branch: branch ?? { state: "absent" },
      progress: tickedOf(task),
      collides: inProgress.some(
        (other) => other.task.id !== task.id && files.some((file) => other.work.files.includes(file)),
      ),
      namesParent: work?.namesParent ?? true,
      isHandedOver() {
        isHandedOver ??= readIsHandedOver(task);
        return isHandedOver;
      },
    };
  }

  return (await connection.openTasks.all())
    .filter((task) => isInScope(connection, task, ["architect"]))
    .filter((task) => positionOf(task, connection.workflow).has("planned"))
    .map((task) => ({ task, rank: rankOf(task, connection) }))
    .sort(byRank)
    .map(candidateOf);
}

/** A part of this epic that is not built yet. It goes first, unless it waits for the epic. */
async function firstPartOf(
  connection: Connection,
  epic: Task,
  candidates: Candidate[],
  dependencies: Dependencies,
): Promise<Task | undefined> {
  const isEpic = ({ id }: Task): boolean => id === epic.id;
  const children = new Set([
    ...(await dependencies.linksOf(epic)).children,
    ...(await connection.openTasks.lookup(byParent)).idsOf(normalKey(epic.key)),
  ]);
  const ancestors = await dependencies.ancestorsOf(epic);
  const goesFirst = async (task: Task): Promise<boolean> =>
    !ancestors.some(({ id }) => id === task.id) && !(await dependencies.blockingTasks(task)).some(isEpic);

  for (const { task, namesParent, isHandedOver } of candidates.filter(isUnfinished)) {
    if (!(children.size > 0 || namesParent) || !(await isHandedOver())) continue;
    if ((await dependencies.ancestorsOf(task)).some(isEpic) && (await goesFirst(task))) return task;
  }
  for (const task of await connection.openTasks.all()) {
    const isBeingPlanned = children.has(task.id) && isInScope(connection, task, ["ba"]);
    if (isBeingPlanned && (await goesFirst(task))) return task;
  }
  return undefined;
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

export async function nextTask(
  connection: Connection,
  repository: Repository | undefined,
): Promise<NextTask> {
  connection.openTasks.expire();
  connection.notedPlans.clear();
  const dependencies = new Dependencies(connection);
  const candidates = await findCandidates(connection, dependencies, repository);
  const unstarted = candidates.filter((candidate) => !whyNoWork(candidate));

  const blocked: Task[] = [];
  const waits = new Map<string, string>();
  const collidingLast = unstarted.toSorted((a, b) => Number(a.collides) - Number(b.collides));
  for (const { task, isHandedOver } of collidingLast) {
    if (!(await isHandedOver())) continue;
    const blockers = await dependencies.blockingTasks(task);
    if (blockers.length > 0) {
      blocked.push(task);
      waits.set(task.id, `waits for ${blockers.map(({ key }) => key).join(", ")}`);
      continue;
    }
    const part = await firstPartOf(connection, task, candidates, dependencies);
    if (!part) return { task };
    waits.set(task.id, `comes after its task ${part.key}`);
  }

  const reasons = await describeCircles(blocked, dependencies);
  for (const candidate of candidates) {
    const reason = whyNoWork(candidate) ?? waits.get(candidate.task.id);
    if (reason) reasons.push(`${candidate.task.key} ${reason}.`);
  }
  if (reasons.length === 0)
    return { reasons: ["No task has been handed over, or those that were are paused or sent back."] };
  const rest = reasons.splice(MAX_REASONS).length;
  return { reasons: rest > 0 ? [...reasons, `\`joan-agents status\` lists the other ${rest}.`] : reasons };
}
