import type { ConnectionOptions } from "../board/connection.js";
import type { Agent, AgentRole, Repository } from "../contracts/agent.js";
import type { Dispatcher } from "../contracts/dispatcher.js";
import type { Budget, Ledger } from "../contracts/ledger.js";
import type { ServiceStatus } from "../contracts/service-status.js";
import type { TaskIndex } from "../task-index/task-index.js";

/** The options that `runAgents` and `startService` share. */
export interface RunnerOptions extends ConnectionOptions {
  /** The Business Analyst goes first, whatever the order here. */
  agents: readonly Agent[];
  /** How many tasks are judged at a time. Above 1, a pass writes a result while it judges the next. Default 4. */
  concurrency?: number;
  /** By default $2 a task and $25 a day. */
  budget?: Partial<Budget>;
  /** In memory by default, so that a restart forgets the day's spend. `openJournal` keeps it in a file. */
  ledger?: Ledger;
  /**
   * An existing folder in which a run leaves the next one its place in the board's feed of changes, and its record of
   * failed tasks. `key` stands for your settings: files that were written under another key are ignored.
   */
  cache?: { directory: string; key?: string };
}

/** The options of `runAgents`. */
export interface RunOptions extends RunnerOptions {
  /** Handle only this task. */
  taskId?: string;
  /** The most tasks to judge in this run. Approvals and unfinished steps do not count. */
  limit?: number;
  /** One pass that judges, writes nothing, and returns the writes with each result. */
  dryRun?: boolean;
  /** Keep polling: by default every 10 minutes, until 6 polls in a row find nothing. `Infinity` runs for good. */
  loop?: { intervalMs?: number; maxIdlePolls?: number };
}

/** The options of `finishSteps`. */
export interface FinishOptions extends ConnectionOptions {
  /** The agents whose steps are finished. */
  roles: readonly AgentRole[];
  /** A hand-over lists the planned files that have changed in this repository since the plan was made. */
  repository: Repository;
}

/** The options of `startService`. */
export interface ServiceOptions extends RunnerOptions {
  /** The queue of jobs, by default one in this process. The service closes it when it stops. */
  dispatcher?: Dispatcher;
  /** `scheduler` only queues tasks, and `worker` only runs them. Default `both`. */
  duty?: "both" | "scheduler" | "worker";
  /** The slow poll that catches missed events. Default 10 minutes. */
  intervalMs?: number;
  /** How long to wait after the last edit of a title or description before judging it. Default 5 seconds. */
  settleMs?: number;
}

/** The agents, running until they are stopped. */
export interface Service {
  /** Queues a fresh read of each task. Resolves once they are queued. */
  notify(event: { taskIds: string[]; textEdited?: boolean }): Promise<void>;
  /** How many jobs are waiting or running. */
  depth(): Promise<number>;
  /** Resolves when the service has stopped and drained. Rejects when the board's credentials or the config ended it. */
  readonly done: Promise<void>;
  /** Stops as the signal would, and resolves when begun writes have finished. */
  stop(): Promise<void>;
  /** Where the board's tasks stand, as the service last read them. The review page shows this. */
  readonly index: TaskIndex;
  /** Each task's last failure, and the services that the agents wait for, as this process's jobs and polls saw them. */
  status(): ServiceStatus;
  /**
   * Queues a task at once, with the others that the same failure holds up, and skips the back-off. Throws a
   * `ConflictError` during a wait that the board or the model asked for.
   */
  tryNow(taskId: string): Promise<void>;
}
