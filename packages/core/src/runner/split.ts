// Creates the parts of an approved split, each once, however often it is interrupted.
import type { Connection } from "../board/connection.js";
import { type Inspection, inspectById, readIfPresent } from "../board/inspect.js";
import { mapTasks } from "../board/open-tasks.js";
import type { TaskLink } from "../contracts/board.js";
import type { Task } from "../contracts/task.js";
import { readLinked, unlessRefused } from "../related/links.js";
import type { Change } from "../workflow/change.js";
import { creationOrder, partDescription, readPosition, splitWord } from "../workflow/parts.js";
import type { Snapshot } from "../workflow/snapshot.js";
import { hasStarted, listParts, recordedParts, recordPart } from "../workflow/split.js";
import type { Split } from "../workflow/step.js";
import { profileOf } from "./compose.js";
import { type JobResult, LEASE_LOST, SKIPPED } from "./job-result.js";
import type { Job } from "./runner.js";
import { writeIfUnchanged, writeNow } from "./write.js";

/** The parts that exist, by position. One that only the thread tells of has no `id`. */
type Created = Map<number, { key: string; id?: string }>;

const SEARCH_LIMIT = 50;

/** Looks wherever this board can show a part: among the open tasks, the parent's children, a search and the thread. */
async function findCreated(connection: Connection, snapshot: Snapshot, word: string): Promise<Created> {
  const { board, access } = connection;
  const open = await mapTasks(connection, {}, (task) => (task.description.includes(word) ? [task] : []));
  const found = await unlessRefused(
    access.read(async (options) => board.searchTasks?.({ words: [word], limit: SEARCH_LIMIT }, options)),
  );
  const relations = await unlessRefused(
    access.read(async (options) => board.getRelations?.(snapshot.task.id, options)),
  );
  const tasks = [...open.flat(), ...(found ?? [])];
  for (const id of relations?.children ?? []) {
    const child = await readIfPresent(connection, id);
    if (child) tasks.push(child);
  }

  // Where strangers can add tasks, one of them could copy a part's mark.
  const ours = snapshot.thread.flatMap(({ footer, comment }) => (footer ? comment.author.id : []));
  const isOurs = ({ reporterId }: Task): boolean =>
    !board.isPublic || !reporterId || ours.includes(reporterId);

  const created: Created = new Map();
  // The oldest wins, since people copy tasks.
  for (const task of tasks.filter(isOurs).sort((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt))) {
    const position = readPosition(task.description, word);
    if (position) created.set(position, task);
  }
  for (const [position, key] of recordedParts(snapshot)) {
    if (created.get(position)?.key !== key)
      created.set(position, (await readLinked(connection, key)) ?? { key });
  }
  return created;
}

async function createPart(
  { board, access, layout, workflow }: Connection,
  parent: Task,
  { proposal, parts }: Split,
  position: number,
  created: Created,
): Promise<Task | undefined> {
  const part = parts[position - 1];
  if (!part) return undefined;
  const word = splitWord(proposal);
  const blockers = [...new Set(part.dependsOn)].flatMap((other) => created.get(other)?.key ?? []);
  const draft = {
    title: part.title,
    description: partDescription(part, { word, position, parent: parent.key, blockers }),
    column: await layout.column(workflow.columns.todo),
    tags: workflow.onlyTag ? [await layout.ensureTag(workflow.onlyTag)] : [],
    priority: parent.priority,
    parentId: parent.id,
    idempotencyKey: `${word}-${position}`,
  };
  return access.write(() => board.createTask(draft));
}

/** A link that the tracker refuses is no failure: each part's description names the same tasks. */
async function linkParts(
  { board, access }: Connection,
  parent: Task,
  { parts }: Split,
  created: Created,
): Promise<void> {
  const linkTask = board.linkTask?.bind(board);
  for (const [index, { dependsOn }] of parts.entries()) {
    const id = created.get(index + 1)?.id;
    if (!id || !linkTask) continue;
    const blockers = dependsOn.flatMap((other) => created.get(other)?.id ?? []);
    const links: TaskLink[] = [
      { kind: "parent", taskId: parent.id },
      ...blockers.map((taskId): TaskLink => ({ kind: "blocker", taskId })),
    ];
    for (const link of links) await unlessRefused(access.write(() => linkTask(id, link)));
  }
}

/** Makes `start`, and then what is left of the split. The parent is read before each part, so a pause stops it. */
export async function carryOutSplit(
  job: Job,
  inspection: Inspection,
  split: Split,
  start: Change,
): Promise<JobResult> {
  const { runner, lease } = job;
  const created: Created = hasStarted(inspection.snapshot)
    ? await findCreated(runner, inspection.snapshot, splitWord(split.proposal))
    : new Map();
  const started = start.writes.length > 0 ? await writeIfUnchanged(job, inspection, start) : undefined;
  if (started && !started.wrote) return started;

  const profile = await profileOf(runner);
  const order = creationOrder(split.parts);
  const readParent = async (): Promise<Snapshot | undefined> => {
    const now = await inspectById(runner, job.id);
    return now?.step.type === "split" && !now.step.approver ? now.snapshot : undefined;
  };
  for (const position of order) {
    const snapshot = await readParent();
    if (!snapshot) return SKIPPED;
    if (lease && !(await lease.isHeld())) return LEASE_LOST;
    const part = created.get(position) ?? (await createPart(runner, snapshot.task, split, position, created));
    if (!part) continue;
    created.set(position, part);
    // Without a search, only the thread can tell of a part that has been closed. The list tells of the last one.
    if (runner.board.searchTasks || position === order.at(-1) || recordedParts(snapshot).has(position))
      continue;
    const record = recordPart(snapshot, split, { position, key: part.key }, profile);
    if (!(await writeNow(job, [record]))) return LEASE_LOST;
  }

  await linkParts(runner, inspection.snapshot.task, split, created);
  const snapshot = await readParent();
  if (!snapshot) return SKIPPED;
  const keys = split.parts.map((_, index) => created.get(index + 1)?.key ?? "");
  if (!(await writeNow(job, [listParts(snapshot, split, keys, profile)]))) return LEASE_LOST;
  return { outcome: "replied", report: `was split into ${keys.join(", ")}`, wrote: true };
}
