import type { Clock, TaskIndex, TaskStatus, TaskView, WorkflowClient } from "@joan-agents/core";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";

/** How long a read is reused, in milliseconds. */
interface MaxAge {
  /** When the person asked for a fresh read, or the data is known to have changed. */
  outdated: number;
  unchanged: number;
  failed: number;
}

interface Pace {
  board: MaxAge;
  task: MaxAge;
  /** When more tasks than this have changed, one read of the board is cheaper than a read of each. */
  fewTasks: number;
}

const LOCAL: Pace = {
  board: { outdated: 0, unchanged: 60_000, failed: 0 },
  task: { outdated: 0, unchanged: 10_000, failed: 0 },
  fewTasks: 500,
};
const REMOTE: Pace = {
  board: { outdated: 60_000, unchanged: 300_000, failed: 15_000 },
  task: { outdated: 2_000, unchanged: 30_000, failed: 15_000 },
  fewTasks: 10,
};

const REMEMBERED_TASKS = 100;

/** One read of a task, which all who ask for it share. */
interface TaskRead {
  view: Promise<TaskView | undefined>;
  endedAt?: number;
  hasFailed?: boolean;
  isOutdated?: boolean;
}

/**
 * The board as the page sees it. Pages ask every second, so the requests to the tracker depend on what changed and on
 * the time, and never on how many people are looking. It reads nothing while nobody asks. `fresh` asks for the newest
 * data that the tracker's pace allows.
 */
export interface Mirror {
  columns(): Promise<string[]>;
  /** Returns the same array for as long as no task has changed. */
  list(fresh: boolean): Promise<TaskStatus[]>;
  show(id: string, fresh: boolean): Promise<TaskView | undefined>;
  /** Notes that the page changed this task, so the next look must show that, whatever the pace. */
  wrote(id: string): void;
}

interface MirrorOptions {
  client: WorkflowClient;
  /** The agents' own index, if they run here, so that the page repeats none of their requests. */
  index: TaskIndex;
  local: boolean;
  clock: Clock;
}

export function createMirror({ client, index, local, clock }: MirrorOptions): Mirror {
  const { board: boardAge, task: taskAge, fewTasks } = local ? LOCAL : REMOTE;
  const reads = new LRUCache<string, TaskRead>({ max: REMEMBERED_TASKS });
  const written = new Set<string>();
  const oneAtATime = pLimit(1);
  let lastFailure: { error: unknown; at: number } | undefined;

  /** A failure is remembered for a while, so that not every tab tries the tracker again. */
  function readBoard<T>(fresh: boolean, read: () => Promise<T>): Promise<T> {
    return oneAtATime(async () => {
      if (lastFailure && clock.now() - lastFailure.at < boardAge.failed) throw lastFailure.error;
      try {
        await index.refreshStatuses(fresh ? boardAge.outdated : boardAge.unchanged);
        return await read();
      } catch (error) {
        lastFailure = { error, at: clock.now() };
        throw error;
      }
    });
  }

  async function catchUp(): Promise<TaskStatus[]> {
    const ids = [...(index.changed.size > fewTasks ? written : index.changed)];
    written.clear();
    await index.reread(ids);
    return index.statuses();
  }

  function isReusable({ endedAt, hasFailed, isOutdated }: TaskRead, fresh: boolean): boolean {
    const maxAge = hasFailed ? taskAge.failed : fresh || isOutdated ? taskAge.outdated : taskAge.unchanged;
    return endedAt === undefined || clock.now() - endedAt < maxAge;
  }

  index.onChanged((taskIds) => {
    for (const id of taskIds) {
      const read = reads.peek(id);
      if (read) read.isOutdated = true;
    }
  });

  return {
    columns: () => readBoard(false, () => index.columns()),
    list: (fresh) => readBoard(fresh || index.changed.size > fewTasks, catchUp),
    show(id, fresh) {
      const last = reads.get(id);
      if (last && isReusable(last, fresh)) return last.view;
      const read: TaskRead = { view: client.show(id) };
      const end = (hasFailed: boolean) => (): unknown =>
        Object.assign(read, { endedAt: clock.now(), hasFailed });
      read.view.then(end(false), end(true));
      reads.set(id, read);
      return read.view;
    },
    wrote(id) {
      reads.delete(id);
      if (written.size < fewTasks) written.add(id);
    },
  };
}
