import { setImmediate as nextTurn } from "node:timers/promises";
import type { Clock } from "../clock.js";
import type { Board, TaskQuery } from "../contracts/board.js";
import type { Task } from "../contracts/task.js";
import type { Access } from "./access.js";

const YIELD_EVERY = 100;
/** Outside a pass, one listing is reused for this long. */
const MAX_AGE_MS = 300_000;

interface BoardAccess {
  board: Board;
  access: Access;
}

/** Lists the open tasks and maps each of them once, even when the listing fails and starts again. */
export async function mapTasks<T>(
  { board, access }: BoardAccess,
  query: TaskQuery,
  map: (task: Task) => T,
): Promise<T[]> {
  const results = new Map<string, T>();
  await access.read(async (options) => {
    for await (const task of board.listTasks(query, options)) {
      if (task.closed || results.has(task.id)) continue;
      results.set(task.id, map(task));
      // A local board never waits for I/O, so without this a long listing could not be cancelled.
      if (results.size % YIELD_EVERY === 0) await nextTurn();
      options.signal?.throwIfAborted();
    }
  });
  return [...results.values()];
}

export const withoutComments = ({ comments: _comments, ...task }: Task): Task => task;

/** A structure for finding open tasks. It is built when it is first needed, and updated as tasks change. */
export interface Lookup {
  add(task: Task): void;
  remove(task: Task): void;
}

interface Listing {
  tasks: Map<string, Task>;
  lookups: Map<() => Lookup, Lookup>;
  /** The tasks that were created or renamed after the board was listed. */
  newer: Set<string>;
}

/**
 * The board's open tasks, without their threads. All users of a connection share one listing, so the tasks can be
 * minutes old: read a task again before you show it or act on it.
 */
export class OpenTasks {
  /** A pass sets this. The listing then never expires, so that the pass lists the board at most once. */
  isPinned = false;
  #current: { listedAt: number; loading: Promise<Listing>; listing?: Listing } | undefined;

  constructor(
    private readonly source: BoardAccess,
    private readonly clock: Clock,
  ) {}

  async all(): Promise<Task[]> {
    return [...(await this.#load()).tasks.values()];
  }

  async get(id: string): Promise<Task | undefined> {
    return (await this.#load()).tasks.get(id);
  }

  /** Returns the lookup that `create` makes, filled with the open tasks. Pass the same function each time. */
  async lookup<T extends Lookup>(create: () => T): Promise<T> {
    const { tasks, lookups } = await this.#load();
    if (!lookups.has(create)) {
      const lookup = create();
      for (const task of tasks.values()) lookup.add(task);
      lookups.set(create, lookup);
    }
    return lookups.get(create) as T;
  }

  /** Records a fresh read of one task. Pass `undefined` for a task that no longer exists. */
  update(id: string, fresh: Task | undefined): void {
    if (!this.#current?.listing) return;
    const { tasks, lookups, newer } = this.#current.listing;
    const old = tasks.get(id);
    const task = fresh && !fresh.closed ? withoutComments(fresh) : undefined;
    if (task) tasks.set(id, task);
    else tasks.delete(id);
    if (!task) newer.delete(id);
    else if (task.title !== old?.title) newer.add(id);
    for (const lookup of lookups.values()) {
      if (old) lookup.remove(old);
      if (task) lookup.add(task);
    }
  }

  /** Takes over a listing of the whole board that the caller has just made. */
  replace(tasks: Task[]): void {
    this.#start(Promise.resolve(tasks));
  }

  /** Makes the next use list the board again, even during a pass. Call it when a task may have been created unseen. */
  forget(): void {
    this.#current = undefined;
  }

  /** Outside a pass, makes the next use list the board again. */
  expire(): void {
    if (!this.isPinned) this.forget();
  }

  /** Expires a listing that is older than this task's title. It would also lack other tasks that were filed with it. */
  expireIfOlderThan(task: Task): void {
    this.update(task.id, task);
    if (this.#current?.listing?.newer.has(task.id)) this.expire();
  }

  #load(): Promise<Listing> {
    if (this.#current && this.clock.now() - this.#current.listedAt >= MAX_AGE_MS) this.expire();
    return this.#current?.loading ?? this.#start(mapTasks(this.source, {}, withoutComments));
  }

  #start(listed: Promise<Task[]>): Promise<Listing> {
    const loading = listed.then(
      (all) => {
        const tasks = new Map(all.map((task) => [task.id, task]));
        const listing: Listing = { tasks, lookups: new Map(), newer: new Set() };
        if (this.#current?.loading === loading) this.#current.listing = listing;
        return listing;
      },
      (error: unknown) => {
        this.forget();
        throw error;
      },
    );
    this.#current = { listedAt: this.clock.now(), loading };
    return loading;
  }
}

/** A lookup of the tasks that share a value, such as their parent's key. */
export interface Groups extends Lookup {
  idsOf(value: string): string[];
  has(value: string): boolean;
}

/** Defines a lookup that groups the open tasks by `groupOf`. A task for which it returns `undefined` is left out. */
export function groupedBy(groupOf: (task: Task) => string | undefined): () => Groups {
  return () => {
    const groups = new Map<string, Set<string>>();
    return {
      idsOf: (value) => [...(groups.get(value) ?? [])],
      has: (value) => groups.has(value),
      add(task) {
        const value = groupOf(task);
        if (value !== undefined) groups.set(value, (groups.get(value) ?? new Set()).add(task.id));
      },
      remove(task) {
        const value = groupOf(task);
        if (value === undefined) return;
        groups.get(value)?.delete(task.id);
        if (groups.get(value)?.size === 0) groups.delete(value);
      },
    };
  };
}

/** People write a key with or without its `#`, and in any case. */
export const normalKey = (key: string): string => key.replace(/^#/, "").toLowerCase();

export const byKey = groupedBy(({ key }) => normalKey(key));
