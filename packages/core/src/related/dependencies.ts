// Which tasks wait for which, by the tracker's links and by what people wrote.
import type { Connection } from "../board/connection.js";
import { readTask, stateOnBoard } from "../board/inspect.js";
import { byKey, groupedBy, normalKey } from "../board/open-tasks.js";
import type { Relations } from "../contracts/board.js";
import type { Blocker } from "../contracts/related.js";
import type { Task } from "../contracts/task.js";
import { unlessRefused } from "../errors.js";
import { isTaskOfSplit } from "../workflow/parts.js";
import { hasOnlyTag } from "../workflow/position.js";
import type { TaskState } from "../workflow/state.js";
import { readLinked, type WrittenLinks, writtenLinksOf } from "./links.js";

/** Bounds the requests that one task's text can cause. Open tasks are found without one, so all of those count. */
const MAX_READS = 20;
const MAX_ANCESTORS = 8;

const tasksOfSplits = groupedBy(({ description }) => (isTaskOfSplit(description) ? "all" : undefined));

/** A task's links: the tracker's own first, as ids, and then the written ones, as keys. */
interface Links extends WrittenLinks {
  children: string[];
}

const isNamed = ({ id, key }: Task, link: string): boolean =>
  link === id || normalKey(link) === normalKey(key);

/** Shares one read between all who ask for it. A read that fails is made again. */
function readOnce<T>(reads: Map<string, Promise<T>>, key: string, read: () => Promise<T>): Promise<T> {
  const result = reads.get(key) ?? read();
  reads.set(key, result);
  result.catch(() => reads.delete(key));
  return result;
}

/** Follows the links between tasks. It reads each thing once, so make a new one when fresh answers are needed. */
export class Dependencies {
  readonly #written = new Map<string, Promise<WrittenLinks>>();
  readonly #relations = new Map<string, Promise<Relations | undefined>>();
  readonly #unlisted = new Map<string, Promise<Task | undefined>>();

  /** `state` spares a read of that task's thread. */
  constructor(
    private readonly connection: Connection,
    state?: TaskState,
  ) {
    if (state) this.noteWritten(state.task.id, writtenLinksOf(state));
  }

  noteWritten(id: string, links: WrittenLinks): void {
    this.#written.set(id, Promise.resolve(links));
  }

  /** Has the links of these tasks read again when they are next needed. */
  forget(ids: readonly string[]): void {
    for (const id of ids) {
      this.#written.delete(id);
      this.#relations.delete(id);
    }
  }

  async linksOf(task: Task): Promise<Links> {
    const { board, access } = this.connection;
    const written = await readOnce(this.#written, task.id, async () => {
      const comments =
        task.comments ??
        (await unlessRefused(access.read((options) => board.listComments(task.id, options))));
      return writtenLinksOf(stateOnBoard(this.connection, { task, comments: comments ?? [] }));
    });
    const native =
      board.getRelations &&
      (await readOnce(this.#relations, task.id, () =>
        unlessRefused(access.read(async (options) => board.getRelations?.(task.id, options))),
      ));
    return {
      ...written,
      parents: native?.parent === undefined ? written.parents : [native.parent, ...written.parents],
      blockers: [...(native?.blockers ?? []), ...written.blockers],
      children: native?.children ?? [],
    };
  }

  /** The task's parent, that one's parent and so on, closed ones too. */
  async ancestorsOf(task: Task): Promise<Task[]> {
    const line = [task];
    for (let child = task; line.length <= MAX_ANCESTORS; ) {
      const [link] = (await this.linksOf(child)).parents;
      const parent =
        link === undefined ? undefined : ((await this.#listed(link)) ?? (await this.#read(link)));
      if (!parent || line.some(({ id }) => id === parent.id)) break;
      line.push(parent);
      child = parent;
    }
    return line.slice(1);
  }

  /** The task that a person filed: this one or, for a task of a split, the one that was split. */
  async originOf(task: Task): Promise<Task> {
    const ancestors = isTaskOfSplit(task.description) ? await this.ancestorsOf(task) : [];
    return ancestors.find(({ description }) => !isTaskOfSplit(description)) ?? task;
  }

  /** The open tasks that must be finished first: this task's own blockers, and then those of its ancestors. */
  async blockingTasks(task: Task): Promise<Task[]> {
    const own = await this.linksOf(task);
    const found = await this.#openAmong(own.blockers);
    for (const ancestor of await this.ancestorsOf(task)) {
      for (const blocker of await this.#openAmong((await this.linksOf(ancestor)).blockers)) {
        // An epic often waits for its own tasks, which must not therefore wait for each other.
        const isInside = (await this.ancestorsOf(blocker)).some(({ id }) => id === ancestor.id);
        if (!isInside && !own.withdrawn.some((link) => isNamed(blocker, link))) found.push(blocker);
      }
    }
    return [...new Map(found.map((each) => [each.id, each])).values()].filter(({ id }) => id !== task.id);
  }

  async blockersOf(task: Task): Promise<Blocker[]> {
    return (await this.blockingTasks(task)).map(toBlocker);
  }

  /** The open tasks among those that are named. A closed task that was split is replaced by its open tasks. */
  async #openAmong(links: string[]): Promise<Task[]> {
    const open: Task[] = [];
    let reads = 0;
    for (const link of links) {
      const task = (await this.#listed(link)) ?? (reads++ < MAX_READS ? await this.#read(link) : undefined);
      open.push(...(task && !task.closed ? [task] : await this.#openPartsOf(link)));
    }
    return open;
  }

  async #openPartsOf(link: string): Promise<Task[]> {
    const { openTasks, workflow } = this.connection;
    const parts: Task[] = [];
    for (const id of (await openTasks.lookup(tasksOfSplits)).idsOf("all")) {
      const part = await openTasks.get(id);
      if (!part || !hasOnlyTag(part, workflow)) continue;
      if ((await this.ancestorsOf(part)).some((ancestor) => isNamed(ancestor, link))) parts.push(part);
    }
    return parts;
  }

  async #listed(link: string): Promise<Task | undefined> {
    const { openTasks } = this.connection;
    const [id = link] = (await openTasks.lookup(byKey)).idsOf(normalKey(link));
    return (await openTasks.get(link)) ?? openTasks.get(id);
  }

  /** A task that the listing lacks is closed, or newer than the listing. */
  async #read(link: string): Promise<Task | undefined> {
    const task = await readOnce(this.#unlisted, link, () => unlessRefused(readTask(this.connection, link)));
    if (task && !task.closed) {
      this.connection.openTasks.update(task.id, task);
      this.#unlisted.delete(link);
    }
    return task;
  }
}

const toBlocker = ({ id, key, title, restricted }: Task): Blocker =>
  restricted ? { id, key } : { id, key, title };

/** A task's open blockers, for a comment or a brief. Each is read afresh, because the listing can be minutes old. */
export async function openBlockers(connection: Connection, state: TaskState): Promise<Blocker[]> {
  const blockers: Blocker[] = [];
  for (const [at, listed] of (
    await new Dependencies(connection, state).blockingTasks(state.task)
  ).entries()) {
    const task = at < MAX_READS ? await readLinked(connection, listed.id) : listed;
    if (task && !task.closed) blockers.push(toBlocker(task));
  }
  return blockers;
}
