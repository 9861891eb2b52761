// Creates the parts of an approved split, each once, however often it is interrupted.
import type { Connection } from "../board/connection.js";
import { type Inspection, inspectById, readIfPresent } from "../board/inspect.js";
import { mapTasks } from "../board/open-tasks.js";
import type { Task } from "../contracts/task.js";
import { unlessRefused } from "../errors.js";
import { readLinked } from "../related/links.js";
import { isAgentPost } from "../thread/events.js";
import type { Change } from "../workflow/change.js";
import { creationOrder, readPosition } from "../workflow/parts.js";
import { splitChange } from "../workflow/split.js";
import type { TaskState } from "../workflow/state.js";
import type { Split } from "../workflow/step.js";
import { profileOf } from "./compose.js";
import { type JobResult, resultOf, SKIPPED } from "./job-result.js";
import type { Job } from "./runner.js";
import { writeIfUnchanged } from "./write.js";

type Created = Map<number, { key: string; id?: string }>;

const SEARCH_LIMIT = 50;

/** Looks wherever this board can show a part: among the open tasks, the parent's children, a search and the thread. */
async function findCreated(connection: Connection, state: TaskState): Promise<Created> {
  if (!state.split?.started) return new Map();
  const word = state.split.event.splitWord;
  const { board, access } = connection;
  const open = await mapTasks(connection, {}, (task) => (task.description.includes(word) ? [task] : []));
  const found = await unlessRefused(
    access.read(async (options) => board.searchTasks?.({ words: [word], limit: SEARCH_LIMIT }, options)),
  );
  const relations = await unlessRefused(
    access.read(async (options) => board.getRelations?.(state.task.id, options)),
  );
  const tasks = [...open.flat(), ...(found ?? [])];
  for (const id of relations?.children ?? []) {
    const child = await readIfPresent(connection, id);
    if (child) tasks.push(child);
  }

  // Where strangers can add tasks, one of them could copy a part's mark.
  const ours = state.thread.events.filter(isAgentPost).map(({ comment }) => comment.author.id);
  const isOurs = ({ reporterId }: Task): boolean =>
    !board.isPublic || !reporterId || ours.includes(reporterId);

  const created: Created = new Map();
  // The oldest wins, since people copy tasks.
  for (const task of tasks.filter(isOurs).sort((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt))) {
    const position = readPosition(task.description, word);
    if (position) created.set(position, task);
  }
  for (const [position, key] of state.split.created) {
    if (created.get(position)?.key !== key)
      created.set(position, (await readLinked(connection, key)) ?? { key });
  }
  return created;
}

/** Cuts a change after its first `create-task`, because the later writes need the new task's key. */
function untilNextTask(change: Change): Change {
  const end = change.writes.findIndex(({ type }) => type === "create-task");
  return end < 0 ? change : { ...change, writes: change.writes.slice(0, end + 1) };
}

/** Carries out what is left of a split. The parent is read again before each new task, so a pause stops it. */
export async function carryOutSplit(
  job: Job,
  first: Inspection,
  split: Split,
  onWrite: (change: Change) => void,
): Promise<JobResult> {
  const { runner } = job;
  const profile = await profileOf(runner);
  const created = await findCreated(runner, first.state);
  let change = splitChange(first.state, split, created, profile);
  if (runner.dryRun) return { ...resultOf(change), writes: change.writes };

  let inspection = first;
  for (;;) {
    const batch = untilNextTask(change);
    onWrite(batch);
    const before = created.size;
    const result = await writeIfUnchanged(job, inspection, batch, (task) => {
      const position = creationOrder(split.parts).find((each) => !created.has(each));
      if (position) created.set(position, task);
    });
    if (!result.wrote || created.size === before) return result;
    const next = await inspectById(runner, job.id);
    if (next?.step.type !== "split" || next.step.approver) return SKIPPED;
    inspection = next;
    change = splitChange(next.state, next.step, created, profile);
  }
}
