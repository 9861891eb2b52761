import type {
  Attachment,
  Board,
  Clock,
  CodeStatus,
  RelatedTask,
  Repository,
  TaskIndex,
  TaskStatus,
  TaskView,
  TeamReport,
  WorkflowClient,
} from "@joan-agents/core";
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

const DAY_MS = 86_400_000;
const REMEMBERED_READS = 400;

/** One read about a task, which all who ask for it share. */
interface TaskRead {
  result: Promise<unknown>;
  /** The tasks whose change outdates it. */
  taskIds: string[];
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
  /** Returns the same array until a task changes, or git is next asked about the branches. */
  list(fresh: boolean): Promise<TaskStatus[]>;
  show(id: string, fresh: boolean): Promise<TaskView | undefined>;
  related(id: string, fresh: boolean): Promise<RelatedTask[]>;
  code(id: string, fresh: boolean): Promise<CodeStatus>;
  attachments(id: string, fresh: boolean): Promise<Attachment[]>;
  /** For the last so many days, or for all time when `days` is empty. */
  report(days: string, fresh: boolean): Promise<TeamReport>;
  /** The id of the agents' comment that says why the task is paused. `undefined` when a person paused it. */
  pauseNotice(view: TaskView): string | undefined;
  /** Notes that the page changed this task, so the next look must show that, whatever the pace. */
  wrote(id: string): void;
}

interface MirrorOptions {
  client: WorkflowClient;
  /** The agents' own index, if they run here, so that the page repeats none of their requests. */
  index: TaskIndex;
  board: Board;
  repository: Repository | undefined;
  clock: Clock;
}

export function createMirror({ client, index, board, repository, clock }: MirrorOptions): Mirror {
  const { board: boardAge, task: taskAge, fewTasks } = board.local ? LOCAL : REMOTE;
  const reads = new LRUCache<string, TaskRead>({ max: REMEMBERED_READS });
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
    return index.overview(repository);
  }

  function isReusable({ endedAt, hasFailed, isOutdated }: TaskRead, fresh: boolean, age: MaxAge): boolean {
    const maxAge = hasFailed ? age.failed : fresh || isOutdated ? age.outdated : age.unchanged;
    return endedAt === undefined || clock.now() - endedAt < maxAge;
  }

  /** Makes `load` shared and remembered. `dependsOn` names more tasks whose change outdates its result. */
  function shared<T>(
    name: string,
    age: MaxAge,
    load: (id: string) => Promise<T>,
    dependsOn: (result: T) => string[] = () => [],
  ): (id: string, fresh: boolean) => Promise<T> {
    return (id, fresh) => {
      const last = reads.get(`${name} ${id}`);
      if (last && isReusable(last, fresh, age)) return last.result as Promise<T>;
      const result = load(id);
      const read: TaskRead = { result, taskIds: [id] };
      result.then(
        (value) => Object.assign(read, { endedAt: clock.now(), taskIds: [id, ...dependsOn(value)] }),
        () => Object.assign(read, { endedAt: clock.now(), hasFailed: true }),
      );
      reads.set(`${name} ${id}`, read);
      return result;
    };
  }

  index.onChanged((ids) => {
    const changed = new Set(ids);
    for (const read of reads.values()) read.isOutdated ||= read.taskIds.some((id) => changed.has(id));
  });

  const show = shared("task", taskAge, client.show, (view) => (view ? [view.task.id] : []));
  // These take several requests each, so they are read again less often.
  const slowAge = { ...taskAge, unchanged: boardAge.unchanged };

  async function listAttachments(id: string): Promise<Attachment[]> {
    // The shared read can be from just before a change, and this list would then lack its files for minutes.
    const view = await client.show(id);
    return (view && (await board.listAttachments?.(view.task, view.comments))) ?? [];
  }

  return {
    columns: () => readBoard(false, () => index.columns()),
    list: (fresh) => readBoard(fresh || index.changed.size > fewTasks, catchUp),
    show,
    related: shared("related", slowAge, client.related, (tasks) => tasks.map(({ id }) => id)),
    code: shared("code", board.local ? taskAge : slowAge, client.codeStatus),
    attachments: shared("attachments", slowAge, listAttachments),
    report: shared("report", boardAge, (days) =>
      client.report({ since: days ? new Date(clock.now() - Number(days) * DAY_MS) : undefined }),
    ),
    pauseNotice({ state, comments }) {
      const last = comments.findLast(({ agent }) => agent);
      if (last?.kind !== "pause") return undefined;
      if (state !== "paused") index.endedPauses.add(last.id);
      return index.endedPauses.has(last.id) ? undefined : last.id;
    },
    wrote(id) {
      for (const [key, { taskIds }] of [...reads]) if (taskIds.includes(id)) reads.delete(key);
      if (written.size < fewTasks) written.add(id);
    },
  };
}
