/** A job's exclusive right to work on its task. */
export interface Lease {
  /** Aborts when the lease is lost, so that the job cancels its model calls. */
  signal: AbortSignal;
  /** Asked before each write. A job that has lost its task to another worker must not write. */
  isHeld(): Promise<boolean>;
  /** Lets the queue start another job while this one makes its writes. */
  freeSlot?(): void;
}

/** Looks at one task. It reports its own failures, and resolves with a delay to ask for another try. */
export type JobHandler = (taskId: string, lease: Lease) => Promise<{ retryAfterMs?: number }>;

/** A queue of task ids. It runs at most one job for a task at a time, and holds no workflow state. */
export interface Dispatcher {
  /**
   * Queues a job. Calls for a task that is already waiting fold into one job, and a call during its job leads to
   * one more afterwards. With `delayMs`, the job waits that long, unless a call without it comes first.
   */
  dispatch(taskId: string, options?: { delayMs?: number }): Promise<void>;
  /** Starts running jobs in this process. */
  consume(handler: JobHandler, options: { concurrency: number }): void;
  /** True for one caller in each interval among all that share the queue: that one polls the board. */
  claimPoll(intervalMs: number): Promise<boolean>;
  /** How many jobs are waiting or running. */
  depth(): Promise<number>;
  /** Takes no more jobs, and resolves when this process's running ones have ended. */
  close(): Promise<void>;
}

/** A tracker's rate-limit wait, shared by all that use the same credentials. Times are epoch milliseconds. */
export interface Cooldown {
  /** No request may be sent before this time. Zero or past when there is no wait. */
  until(): Promise<number>;
  /** Makes the wait last at least until `time`. */
  extend(time: number): Promise<void>;
}
