import pLimit from "p-limit";
import { type Cache, openCache } from "../board/cache.js";
import { type Connection, type ConnectionOptions, connect } from "../board/connection.js";
import { type Inspection, inspectIfPresent, readIfPresent } from "../board/inspect.js";
import { byRank } from "../board/rank.js";
import type { TaskStatus } from "../client/types.js";
import type { Repository } from "../contracts/agent.js";
import type { Task } from "../contracts/task.js";
import { DEFAULT_CONCURRENCY } from "../defaults.js";
import { isFatal, messageOf } from "../errors.js";
import { Dependencies } from "../related/dependencies.js";
import { overviewOf } from "../team/overview.js";
import { readFeed, startFeed } from "./feed.js";
import { type Progress, type SavedIndex, savedIndexSchema } from "./saved-index.js";
import { entryOf, examine, type IndexEntry, isInScope, type ScanOptions, scanBoard } from "./scan.js";

/** A feed never shows some changes, such as an edited comment or a deleted task. */
const FULL_READ_EVERY_MS = 3_600_000;
/** A push or a merge changes no task, so the overview asks git again after this long. */
const GIT_EVERY_MS = 15_000;
/** Up to this many tasks, a full read is cheap enough for every poll. */
const SMALL_BOARD = 20;
/** A listing fetches many tasks in each request. When more than this share has changed, it is the cheaper way. */
const MAX_CHANGED_SHARE = 0.25;

/** An entry that is in an agent's queue. */
export type QueueEntry = IndexEntry & Required<Pick<IndexEntry, "next">>;

interface IndexOptions extends ScanOptions {
  /** Without a cache, the index does not follow the board's feed, and every refresh lists the board. */
  cache?: Cache<SavedIndex>;
}

/**
 * Where every open task stands, as last read. Polls, jobs and the review page all read the board through one index,
 * so that none of them repeats a request that another has made. It is a cache: a job reads its task again.
 */
export class TaskIndex {
  /** The tasks that have changed since they were last read. */
  readonly changed = new Set<string>();
  /**
   * The ids of the agents' pause comments whose tasks have been seen resumed. A person's pause posts no comment, so on
   * the board alone it looks like the agents' earlier one.
   */
  readonly endedPauses = new Set<string>();
  #entries = new Map<string, IndexEntry>();
  #statuses: TaskStatus[] | undefined;
  #overview: { of: TaskStatus[]; at: number; statuses: Promise<TaskStatus[]> } | undefined;
  #links: { dependencies: Dependencies; at: number } | undefined;
  #progress: Progress | undefined;
  /** When the index was last brought up to date. It is absent while some entries have no status. */
  #refreshedAt: number | undefined;
  #isInUse = false;
  #isListing = false;
  /** The latest read that is under way for each task, so that a slower, earlier read cannot overwrite its result. */
  readonly #reads = new Map<string, symbol>();
  readonly #oneRefreshAtATime = pLimit(1);
  readonly #listeners: ((ids: readonly string[]) => void)[] = [];

  constructor(
    private readonly connection: Connection,
    private readonly options: IndexOptions,
  ) {}

  /** The tasks that the agents have to work on or wait for, in the order in which to take them. */
  queue(): QueueEntry[] {
    const isOurs = (entry: IndexEntry): entry is QueueEntry =>
      entry.next !== undefined && this.options.roles.includes(entry.next.agent);
    return [...this.#entries.values()].filter(isOurs).sort(byRank);
  }

  /**
   * The workflow's tasks in queue order, or on a local board all tasks. A tracker shows its other columns itself.
   * It is the same array until a task changes.
   */
  statuses(): TaskStatus[] {
    const { connection, options } = this;
    this.#statuses ??= [...this.#entries.values()]
      .sort(byRank)
      .flatMap(({ status }) => status ?? [])
      .filter(({ task }) => connection.board.local || isInScope(connection, task, options.roles));
    return this.#statuses;
  }

  /**
   * `statuses`, each with its conflicts and its build status. It is the same array until a task changes or git is next
   * asked. The links that it reads from the tracker are kept until their task changes, or for an hour.
   */
  overview(repository?: Repository): Promise<TaskStatus[]> {
    const { connection } = this;
    const [of, now] = [this.statuses(), connection.clock.now()];
    if (this.#overview?.of === of && now - this.#overview.at < GIT_EVERY_MS) return this.#overview.statuses;
    if (!this.#links || now - this.#links.at >= FULL_READ_EVERY_MS)
      this.#links = { dependencies: new Dependencies(connection), at: now };
    const surveyed = of.map((status) => ({ status, links: this.#entries.get(status.task.id)?.links }));
    const statuses = overviewOf(connection, surveyed, this.#links.dependencies, repository);
    this.#overview = { of, at: now, statuses };
    statuses.catch(() => {
      this.#overview = undefined;
    });
    return statuses;
  }

  async columns(): Promise<string[]> {
    return (await this.connection.layout.describe()).columns.map(({ name }) => name);
  }

  /** Calls `listener` whenever a webhook, the board's feed or a job shows that tasks have changed. */
  onChanged(listener: (ids: readonly string[]) => void): void {
    this.#listeners.push(listener);
  }

  /** Notes that these tasks have changed. It makes no request. */
  markChanged(ids: readonly string[]): void {
    for (const listener of this.#listeners) listener(ids);
    this.#links?.dependencies.forget(ids);
    // A queue worker never refreshes its index, so nothing would ever remove them.
    if (this.#isInUse) for (const id of ids) this.changed.add(id);
  }

  /** Brings the queue up to date, from the board's feed of changes where that saves requests. */
  poll(): Promise<void> {
    return this.#oneRefreshAtATime(() => this.#refresh("queue"));
  }

  /** Brings `statuses` up to date, unless that was done within `maxAgeMs`. */
  async refreshStatuses(maxAgeMs: number): Promise<void> {
    const isFresh = (): boolean =>
      this.#refreshedAt !== undefined && this.connection.clock.now() - this.#refreshedAt < maxAgeMs;
    if (!isFresh()) await this.#oneRefreshAtATime(() => (isFresh() ? undefined : this.#refresh("statuses")));
  }

  /** Reads these tasks again, one by one. */
  async reread(ids: Iterable<string>): Promise<void> {
    const { connection, options } = this;
    const limit = pLimit(options.concurrency);
    const readEntry = async (task: Task) => ({ entry: await examine(connection, task, options) });
    await limit.map([...ids], (id) => this.#read(id, readEntry)).finally(limit.clearQueue);
  }

  /** Reads one task afresh, and updates its entry. Resolves with `undefined` when the task is gone. */
  async inspect(id: string): Promise<Inspection | undefined> {
    const { connection } = this;
    const result = await this.#read(id, async (task) => {
      const inspection = await inspectIfPresent(connection, task);
      return { inspection, entry: inspection && entryOf(connection, inspection) };
    });
    const state = result?.inspection?.state;
    if (state?.lastPost?.type === "pause" && !state.has("paused"))
      this.endedPauses.add(state.lastPost.comment.id);
    return result?.inspection;
  }

  async #read<T extends { entry?: IndexEntry }>(
    id: string,
    readRest: (task: Task) => Promise<T>,
  ): Promise<T | undefined> {
    const thisRead = Symbol();
    this.#reads.set(id, thisRead);
    this.changed.delete(id);
    try {
      const task = await readIfPresent(this.connection, id);
      const result = task && (await readRest(task));
      if (this.#reads.get(id) === thisRead)
        this.#store(task?.id ?? id, task?.closed ? undefined : result?.entry);
      return result;
    } catch (error) {
      this.markChanged([id]);
      throw error;
    } finally {
      if (this.#reads.get(id) === thisRead) this.#reads.delete(id);
    }
  }

  #store(id: string, entry: IndexEntry | undefined): void {
    this.connection.openTasks.update(id, entry?.status?.task);
    this.#links?.dependencies.forget([id]);
    if (!entry) this.connection.notedPlans.delete(id);
    if (!this.#isInUse) return;
    if (entry) this.#entries.set(id, entry);
    else this.#entries.delete(id);
    this.#statuses = undefined;
    // The listing that is under way will replace this entry, and may have read the task earlier.
    if (this.#isListing) this.changed.add(id);
  }

  async #refresh(purpose: "queue" | "statuses"): Promise<void> {
    const { connection } = this;
    if (!this.#isInUse) this.#restore();
    this.#isInUse = true;
    connection.layout.forget();

    let feedFailure: unknown;
    function fallBack(error: unknown): undefined {
      if (isFatal(error) || connection.signal?.aborted) throw error;
      feedFailure = error;
    }

    const lacksStatuses = purpose === "statuses" && this.#refreshedAt === undefined;
    const followed = lacksStatuses ? undefined : await this.#followFeed().catch(fallBack);
    if (followed !== "up-to-date") {
      const isIdle = followed === "nothing-changed";
      // Judgements need the tasks outside the workflow too. Listing those is wasted on a board where nothing happened.
      const wholeBoard = Boolean(connection.board.local) || (purpose === "queue" && !isIdle);
      const cursor = followed ? this.#progress?.cursor : await this.#startFeed(purpose).catch(fallBack);
      await this.#readAll(wholeBoard, cursor);
    }
    // The warning comes last, because a board that is down altogether has thrown by now.
    if (feedFailure) {
      connection.warnOnce(
        `Read every task, since the changed ones could not be read: ${messageOf(feedFailure)}`,
      );
    }
    if (this.#refreshedAt !== undefined) this.#refreshedAt = connection.clock.now();
    if (purpose === "queue") this.#save();
  }

  /**
   * Reads the tasks that the feed names. Any result but `up-to-date` means that a full read must follow, and
   * `undefined` means that the feed must be started again too.
   */
  async #followFeed(): Promise<"up-to-date" | "nothing-changed" | "small-board" | undefined> {
    const progress = this.#progress;
    const feed = progress?.cursor && (await readFeed(this.connection, progress.cursor));
    if (!progress || !feed) return undefined;
    this.markChanged(feed.taskIds);
    progress.cursor = feed.cursor;

    const age = this.connection.clock.now() - progress.fullReadAt;
    const isSmall = progress.boardSize <= SMALL_BOARD;
    const isFullReadDue = isSmall || age < 0 || age >= FULL_READ_EVERY_MS;
    if (isFullReadDue && this.changed.size === 0) return "nothing-changed";
    if (isSmall) return "small-board";
    if (isFullReadDue || this.changed.size > progress.boardSize * MAX_CHANGED_SHARE) return undefined;
    await this.reread(this.changed);
    return "up-to-date";
  }

  async #startFeed(purpose: "queue" | "statuses"): Promise<Progress["cursor"]> {
    const mayBeLarge = !this.#progress || this.#progress.boardSize > SMALL_BOARD;
    // A person who is waiting for the page is not kept waiting to make the next poll cheaper.
    return this.options.cache && startFeed(this.connection, mayBeLarge && purpose === "queue");
  }

  async #readAll(wholeBoard: boolean, cursor: Progress["cursor"]): Promise<void> {
    const { connection, options } = this;
    const fullReadAt = connection.clock.now();
    const changed = [...this.changed];
    this.changed.clear();
    this.#isListing = true;
    try {
      if (!wholeBoard) connection.openTasks.forget();
      const entries = await scanBoard(connection, { ...options, wholeBoard });
      const boardSize = Math.max(entries.length, wholeBoard ? 0 : (this.#progress?.boardSize ?? 0));
      this.#entries = new Map(entries.map((entry) => [entry.id, entry]));
      this.#statuses = undefined;
      for (const id of connection.notedPlans.keys())
        if (!this.#entries.has(id)) connection.notedPlans.delete(id);
      this.#progress = { cursor, fullReadAt, boardSize };
      this.#refreshedAt = fullReadAt;
    } catch (error) {
      this.markChanged(changed);
      throw error;
    } finally {
      this.#isListing = false;
    }
  }

  #restore(): void {
    const saved = this.options.cache?.get();
    this.#progress = saved?.progress;
    for (const entry of saved?.waiting ?? []) this.#entries.set(entry.id, entry);
    for (const id of saved?.due ?? []) this.changed.add(id);
    for (const { id, ...noted } of saved?.plans ?? []) this.connection.notedPlans.set(id, noted);
  }

  #save(): void {
    if (!this.#progress || !this.options.cache) return;
    const plans = [...this.connection.notedPlans].flatMap(([id, { work, place, at }]) =>
      work && place ? { id, work, place, at } : [],
    );
    const saved: SavedIndex = { progress: this.#progress, waiting: [], due: [...this.changed], plans };
    for (const { id, key, title, rank, next } of this.queue()) {
      if (next.need === "person")
        saved.waiting.push({ id, key, title, rank, next: { ...next, need: "person" } });
      else saved.due.push(id);
    }
    this.options.cache.set(saved);
  }
}

/** An index for a program that shows the board and runs no agents. */
export function openTaskIndex(options: ConnectionOptions): TaskIndex {
  const connection = connect(options);
  const cache = openCache(connection, undefined, "poll", savedIndexSchema);
  return new TaskIndex(connection, { roles: ["ba", "architect"], concurrency: DEFAULT_CONCURRENCY, cache });
}
