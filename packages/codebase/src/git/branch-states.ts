import type { BranchState, TaskBranch } from "@joan-agents/core";
import { listRefs, type Ref } from "./base.js";
import { ancestry, type GraphCommit } from "./commit-graph.js";
import { type Merge, type MergeHistory, readMergeHistory } from "./merges.js";
import { head } from "./state.js";
import { keysInBranchName, normaliseKey } from "./task-keys.js";

/** Picks the branches or the merges that have a task's branch name or its key. */
function ofTask<T extends { name?: string; keys: string[] }>({ branch, key }: TaskBranch, items: T[]): T[] {
  const wanted = normaliseKey(key ?? "");
  return items.filter(({ name, keys }) => (name !== undefined && name === branch) || keys.includes(wanted));
}

/** Whether a merge that has neither the task's branch name nor its key is that task's work all the same. */
function isWorkOn({ key = "", title, files = [] }: TaskBranch, merge: Merge): boolean {
  if (title !== undefined && merge.title === title && merge.keys.length === 0) return true;
  const { keys, paths } = merge.cites;
  // Git's paths start at the top of the repository, and a plan's paths at the project's folder.
  const isChanged = (file: string): boolean => paths.some((path) => `/${path}`.endsWith(`/${file}`));
  const isPullRequest = merge.title !== undefined;
  return keys.includes(normaliseKey(key)) && (isPullRequest || files.length === 0 || files.some(isChanged));
}

function stateOf(task: TaskBranch, allRefs: Ref[], { main, merges, work }: MergeHistory): BranchState {
  const mergedBy = (ref: Ref): string | undefined => work.get(ref)?.mergedBy;
  const ownCommits = (ref: Ref): GraphCommit[] => work.get(ref)?.ownCommits ?? [];
  const allMerges = [...ofTask(task, merges), ...merges.filter((merge) => isWorkOn(task, merge))].map(
    ({ commit }) => commit,
  );

  // What had been merged when the plan was made is earlier work.
  const hasMerges = allMerges.length > 0 || allRefs.some(mergedBy);
  const earlier = new Set(hasMerges && task.commit ? ancestry(main, task.commit).map(({ id }) => id) : []);
  const refs = allRefs.filter((ref) => !earlier.has(mergedBy(ref) ?? ""));
  const newMerges = allMerges.filter(({ id }) => !earlier.has(id));

  // A squash whose conflicts were resolved has another patch than its branch, but its message can still name the task.
  const isSquashedByMessage = ([newest]: GraphCommit[]): boolean =>
    newest !== undefined &&
    newMerges.some(({ parents, committedAt }) => parents.length === 1 && committedAt >= newest.committedAt);
  const merged = refs.filter((ref) => mergedBy(ref) || isSquashedByMessage(ownCommits(ref)));
  // A local branch that lags behind a squashed remote one has nothing more to merge.
  const mergedCommits = new Set(merged.flatMap(ownCommits));
  const unfinished = refs.filter((ref) => ownCommits(ref).some((commit) => !mergedCommits.has(commit)));
  if (unfinished.length === 0 && (merged.length > 0 || newMerges.length > 0)) {
    return { state: "merged", branch: (merged[0] ?? refs[0])?.name };
  }

  const names = (unfinished.length > 0 ? unfinished : refs).map(({ name }) => name);
  const pushed = refs.find(({ name, isRemote }) => isRemote && names.includes(name));
  if (pushed) return { state: "pushed", branch: pushed.name };
  return { state: names.length > 0 ? "local" : "absent", branch: names[0] };
}

/** The state of each task's branch, in the order given. It fetches nothing, and makes at most nine git calls. */
export async function branchStates(root: string, tasks: readonly TaskBranch[]): Promise<BranchState[]> {
  if (tasks.length === 0 || !(await head(root))) return tasks.map(() => ({ state: "absent" }));
  const refs = await listRefs(root);
  const mains = refs.filter(({ isMain }) => isMain);
  // A planned name can hold another task's key, as in `feature/undo-t-1` or `feature/2-factor-login`.
  const planned = new Set(tasks.map(({ branch }) => branch));
  const keysIn = (name: string): string[] => (planned.has(name) ? [] : keysInBranchName(name));
  const others = refs.filter(({ isMain }) => !isMain).map((ref) => ({ ...ref, keys: keysIn(ref.name) }));
  const refsOfTasks = tasks.map((task) => ofTask(task, others));
  const history = await readMergeHistory(root, mains, [...new Set(refsOfTasks.flat())], keysIn);
  return tasks.map((task, at) => stateOf(task, refsOfTasks[at] ?? [], history));
}
