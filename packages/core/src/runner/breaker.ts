import { backoffEvent, type Connection } from "../board/connection.js";
import { backoffMs, type Outage } from "./failures.js";

/** One task can make a service fail, so the breaker opens only after this many different tasks have failed in a row. */
const FAILED_TASKS_TO_OPEN = 5;

/** A circuit breaker. It holds all that a run knows about the health of one service. */
export class Breaker {
  /** The latest failure since the service last worked. */
  outage: Outage | undefined;
  /** The keys of the tasks that have failed since the service last worked or the breaker was last closed. */
  readonly failedTasks = new Set<string>();
  successes = 0;
  succeededAt = 0;
  failedAt = 0;
  /** When the current back-off ends, or zero when there is none. */
  nextTryAt = 0;
  #backoffs = 0;
  #isOpen = false;
  /** Until the service has been reached once, this is the only job that may call it. */
  #firstCaller: { taskId: string; done: Promise<void>; end(): void } | undefined;
  #wasReached = false;

  constructor(private readonly connection: Connection) {}

  /** The outage that keeps jobs from calling the service, if the breaker is open. */
  get openBecause(): Outage | undefined {
    if (this.nextTryAt > 0 && this.connection.clock.now() >= this.nextTryAt) this.close();
    return this.#isOpen ? this.outage : undefined;
  }

  /** How much is left of the wait that the service asked for. */
  get requestedWaitMs(): number {
    return Math.max(0, (this.outage?.retryAt ?? 0) - this.connection.clock.now());
  }

  /** Records a failure. A longer wait that the service asked for earlier still holds. */
  failed(outage: Outage, taskKey?: string): void {
    const holdsLonger = this.requestedWaitMs > 0 && (this.outage?.retryAt ?? 0) > (outage.retryAt ?? 0);
    if (!holdsLonger) this.outage = outage;
    this.failedAt = this.connection.clock.now();
    if (taskKey !== undefined) this.failedTasks.add(taskKey);
    this.#isOpen ||= this.failedTasks.size >= FAILED_TASKS_TO_OPEN;
  }

  /** Records a failure that no task can have caused, and opens the breaker at once. */
  open(outage: Outage): void {
    this.failed(outage);
    this.#isOpen = true;
  }

  succeeded(): void {
    this.successes++;
    this.succeededAt = this.connection.clock.now();
    this.#backoffs = 0;
    this.close();
    this.letAllThrough();
    if (this.requestedWaitMs === 0) this.outage = undefined;
  }

  /** Lets jobs try the service again. A wait that it asked for still holds. */
  close(): void {
    this.#isOpen = false;
    this.failedTasks.clear();
    this.nextTryAt = 0;
  }

  /** Returns how long to wait before the next try. Callers share one wait, and each wait is twice the last. */
  backOff(outage: Outage, intervalMs: number): number {
    const { clock, emit } = this.connection;
    const now = clock.now();
    if (now >= this.nextTryAt) {
      this.nextTryAt = now + backoffMs(outage, ++this.#backoffs, intervalMs, now);
      emit(backoffEvent(outage.message, this.nextTryAt, now));
    }
    return this.nextTryAt - now;
  }

  /**
   * Lets one job call the service at a time until it has been reached. A bad key therefore costs one request at any
   * concurrency, and the first call fills the prompt cache for the others.
   */
  async awaitTurn(taskId: string): Promise<void> {
    while (this.#firstCaller && this.#firstCaller.taskId !== taskId) await this.#firstCaller.done;
    if (this.#wasReached || this.#firstCaller) return;
    let end = (): void => {};
    const done = new Promise<void>((resolve) => (end = resolve));
    this.#firstCaller = { taskId, done, end };
  }

  endTurn(taskId: string | undefined): void {
    if (this.#firstCaller?.taskId !== taskId) return;
    this.#firstCaller?.end();
    this.#firstCaller = undefined;
  }

  letAllThrough(): void {
    this.#wasReached = true;
    this.endTurn(this.#firstCaller?.taskId);
  }
}
