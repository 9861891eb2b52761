import type { ChangeFeed, Clock, TaskView, WorkflowClient } from "@joan-agents/core";
import { type TaskSummary, toSummary } from "./shapes.js";

/** How long a reading is reused, in milliseconds: at `least`, and at `most` when nothing says it is outdated. */
interface Reuse {
  least: number;
  most: number;
  afterFailure: number;
}

/** With more than `fewTasks` changed, one survey is cheaper than reading each. */
const LOCAL = {
  survey: { least: 0, most: 60_000, afterFailure: 0 },
  task: { least: 0, most: 10_000, afterFailure: 0 },
  fewTasks: 500,
};
const REMOTE = {
  survey: { least: 60_000, most: 300_000, afterFailure: 15_000 },
  task: { least: 2_000, most: 30_000, afterFailure: 15_000 },
  fewTasks: 10,
};

/** Up to this many tasks, a whole survey is cheap enough to make every time. */
const SMALL_BOARD = 200;
/** A feed never shows some changes, such as an edited comment or a deleted task. */
const TRUST_FEED_MS = 3_600_000;
const REMEMBERED_TASKS = 100;

/** One read of the board, shared by all who ask while it is good. */
interface Reading<T> {
  value: Promise<T>;
  endedAt?: number;
  failed?: boolean;
  outdated?: boolean;
}

interface Survey {
  columns: string[];
  tasks: Map<string, TaskSummary>;
  /** The values of `tasks`, kept until one changes. */
  rows?: TaskSummary[];
  readAt: number;
  feed: ChangeFeed | undefined;
}

/**
 * The board as last read. Pages ask it every second, so what the tracker is asked depends on what changed and on
 * the time, never on how many are looking. It reads nothing while nobody asks. `fresh` asks for the newest reading
 * that the tracker's pace allows.
 */
export interface Mirror {
  columns(): Promise<string[]>;
  /** The same array for as long as no row has changed. */
  list(fresh: boolean): Promise<TaskSummary[]>;
  show(id: string, fresh: boolean): Promise<TaskView | undefined>;
  /** Someone else changed these tasks. */
  changed(taskIds: readonly string[]): void;
  /** The page changed this task, so the next look must show it, whatever the pace. */
  wrote(id: string): void;
}

export function createMirror(
  client: WorkflowClient,
  { local, clock }: { local: boolean; clock: Clock },
): Mirror {
  const pace = local ? LOCAL : REMOTE;
  const { fewTasks } = pace;
  const views = new Map<string, Reading<TaskView | undefined>>();
  /** Tasks whose rows in the survey are behind. Past `fewTasks`, which ones no longer matters. */
  const behind = new Set<string>();
  const written = new Set<string>();
  let survey: Reading<Survey> | undefined;
  let known: Survey | undefined;

  function reuseOrRead<T>(
    last: Reading<T> | undefined,
    reuse: Reuse,
    fresh: boolean,
    read: () => Promise<T>,
  ): Reading<T> {
    if (last) {
      const goodFor = last.failed ? reuse.afterFailure : fresh || last.outdated ? reuse.least : reuse.most;
      if (last.endedAt === undefined || clock.now() - last.endedAt < goodFor) return last;
    }
    const reading: Reading<T> = { value: read() };
    const end = (failed: boolean) => (): unknown => Object.assign(reading, { endedAt: clock.now(), failed });
    reading.value.then(end(false), end(true));
    return reading;
  }

  async function readSurvey(): Promise<Survey> {
    behind.clear();
    written.clear();
    known = undefined;
    const readAt = clock.now();
    const columns = await client.columns();
    // A feed that fails costs only time, and a board that is down fails the survey too.
    const feed = await client.followChanges().catch(() => undefined);
    const statuses = await client.survey();
    const tasks = new Map(statuses.map((status) => [status.task.id, toSummary(status)]));
    // A tracker shows its other columns itself, and listing them could take hundreds of requests.
    for (const task of local ? await client.list() : []) {
      if (!tasks.has(task.id))
        tasks.set(task.id, toSummary({ task, state: "outside", since: task.createdAt }));
    }
    known = { columns, tasks, readAt, feed };
    return known;
  }

  /** A large board is asked what has changed, and read whole only when that is much, or it cannot tell. */
  async function renewSurvey(): Promise<Survey> {
    const last = known;
    const isWorthKeeping = last && last.tasks.size > SMALL_BOARD && clock.now() - last.readAt < TRUST_FEED_MS;
    const taskIds = isWorthKeeping ? await last.feed?.next().catch(() => undefined) : undefined;
    changed(taskIds ?? []);
    return last && taskIds && behind.size <= fewTasks ? last : readSurvey();
  }

  function currentSurvey(fresh: boolean): Promise<Survey> {
    survey = reuseOrRead(survey, pace.survey, fresh, renewSurvey);
    return survey.value;
  }

  function currentView(id: string, fresh: boolean): Reading<TaskView | undefined> {
    const reading = reuseOrRead(views.get(id), pace.task, fresh, () => client.show(id));
    views.delete(id);
    views.set(id, reading);
    const [leastRecent = ""] = views.keys();
    if (views.size > REMEMBERED_TASKS) views.delete(leastRecent);
    return reading;
  }

  async function catchUp(surveyed: Survey, id: string): Promise<void> {
    const { tasks } = surveyed;
    const reading = currentView(id, false);
    const view = await reading.value;
    // A task that changed again meanwhile stays behind, for the next look.
    if (reading.outdated) return;
    if (view && !view.task.closed && (local || view.state !== "outside"))
      tasks.set(view.task.id, toSummary(view));
    else tasks.delete(id);
    surveyed.rows = undefined;
    written.delete(id);
    if (behind.size <= fewTasks) behind.delete(id);
  }

  function changed(taskIds: readonly string[]): void {
    for (const id of taskIds) {
      const view = views.get(id);
      if (view) view.outdated = true;
      if (behind.size <= fewTasks) behind.add(id);
    }
  }

  return {
    columns: async () => (await currentSurvey(false)).columns,
    async list(fresh) {
      const surveyed = await currentSurvey(fresh || behind.size > fewTasks);
      for (const id of [...(behind.size > fewTasks ? written : behind)]) await catchUp(surveyed, id);
      surveyed.rows ??= [...surveyed.tasks.values()];
      return surveyed.rows;
    },
    show: (id, fresh) => currentView(id, fresh).value,
    changed,
    wrote(id) {
      changed([id]);
      views.delete(id);
      if (written.size < fewTasks) written.add(id);
    },
  };
}
