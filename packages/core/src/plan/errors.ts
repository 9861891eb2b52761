import { posix } from "node:path";
import { distance } from "fastest-levenshtein";
import type { Repository } from "../contracts/agent.js";
import { inDependencyOrder } from "../dependency-order.js";
import { applyAmendments } from "./amendments.js";
import {
  type Criterion,
  inExecutionOrder,
  MAX_SUBTASKS,
  type Plan,
  phaseIndex,
  type Subtask,
} from "./schema.js";

function findCycles(subtasks: Subtask[]): string[][] {
  const cycles: string[][] = [];
  inDependencyOrder(
    subtasks.map(({ id }) => id),
    (id) => new Set(subtasks.flatMap((subtask) => (subtask.id === id ? subtask.dependsOn : []))),
    (cycle) => cycles.push(cycle),
  );
  return cycles;
}

/** What is wrong with the sub-tasks themselves, whatever the repository holds. */
export function findStructureErrors(subtasks: Subtask[]): string[] {
  if (subtasks.length > MAX_SUBTASKS) {
    return [`The plan has ${subtasks.length} sub-tasks, and the limit is ${MAX_SUBTASKS}.`];
  }
  const ids = subtasks.map(({ id }) => id);
  const repeated = new Set(ids.filter((id, index) => ids.indexOf(id) !== index));
  const dependencyErrors = ({ id, dependsOn }: Subtask): string[] =>
    dependsOn.flatMap((other) => {
      if (!ids.includes(other)) return `${id} depends on ${other}, which does not exist.`;
      return phaseIndex(other) > phaseIndex(id)
        ? `${id} depends on ${other}, which is in a later phase.`
        : [];
    });
  return [
    ...[...repeated].map((id) => `The id ${id} is used more than once.`),
    ...subtasks.flatMap(dependencyErrors),
    ...findCycles(subtasks).map((cycle) => `These dependencies form a cycle: ${cycle.join(" → ")}.`),
    ...(ids.some((id) => id.startsWith("DEV")) ? [] : ["The plan has no DEV sub-task."]),
  ];
}

function findCoverageErrors(subtasks: Subtask[], criteria: readonly Criterion[]): string[] {
  const covered = new Set(subtasks.flatMap(({ covers }) => covers));
  const known = new Set(criteria.map(({ id }) => id));
  return [
    ...criteria
      .filter(({ id }) => !covered.has(id))
      .map(({ id, text }) => `No sub-task covers ${id}: ${text}`),
    ...[...covered]
      .filter((id) => !known.has(id))
      .map((id) => `${id} is covered, but is no acceptance criterion.`),
  ];
}

function leavesRepository(path: string): boolean {
  return /^(?:[/~]|[a-z]:)|\\|\p{Cc}/iu.test(path) || path.split("/").includes("..");
}

function nearestPath(path: string, files: Iterable<string>): string | undefined {
  let nearest: { file: string; cost: number } | undefined;
  for (const file of files) {
    // The same name in another folder is a likelier meaning than a similar name.
    const cost = distance(path, file) + (posix.basename(file) === posix.basename(path) ? 0 : 2);
    if (!nearest || cost < nearest.cost) nearest = { file, cost };
  }
  return nearest?.file;
}

async function findFileErrors(subtasks: Subtask[], repository: Repository): Promise<string[]> {
  const existing = await repository.listFiles();
  const createdBy = new Map<string, string>();

  async function errorOf(path: string, action: "change" | "create"): Promise<string | undefined> {
    if (action === "change") {
      if (existing.includes(path) || createdBy.has(path)) return undefined;
      const nearest = nearestPath(path, existing);
      return `which does not exist${nearest ? `. The nearest real path is \`${nearest}\`` : ""}`;
    }
    if (existing.includes(path)) return `which already exists. Change \`${path}\` instead`;
    if (createdBy.has(path)) return `which ${createdBy.get(path)} already creates`;
    return (await repository.canCreate(path)) ? undefined : "where a plan may not put a file";
  }

  const errors: string[] = [];
  for (const { id, files } of inExecutionOrder(subtasks)) {
    for (const { path, action } of files) {
      const normal = posix.normalize(path);
      const error = leavesRepository(path)
        ? "which is not inside the repository"
        : await errorOf(normal, action);
      if (error) errors.push(`${id} ${action}s \`${path}\`, ${error}.`);
      else if (action === "create") createdBy.set(normal, id);
    }
  }
  return errors;
}

/**
 * Every error that keeps a plan from being posted, each as a sentence that says what to fix.
 * Only a revision may amend the criteria, and must then cover them as amended.
 */
export async function findPlanFaults(
  plan: Plan,
  criteria: readonly Criterion[],
  repository: Repository,
  options: { isRevision?: boolean } = {},
): Promise<string[]> {
  const amendsFirstPlan = !options.isRevision && Boolean(plan.amendments?.length);
  return [
    ...(amendsFirstPlan ? ["Only a revision may amend the criteria. Leave `amendments` out."] : []),
    ...findStructureErrors(plan.subtasks),
    ...(await findFileErrors(plan.subtasks, repository)),
    ...findCoverageErrors(
      plan.subtasks,
      amendsFirstPlan ? criteria : applyAmendments(criteria, plan.amendments),
    ),
  ];
}
