import { once } from "node:events";
import { isTransient } from "../board/access.js";
import { connect } from "../board/connection.js";
import type { WebhookEvent } from "../contracts/board.js";
import { DEFAULT_INTERVAL_MS, DEFAULT_SETTLE_MS } from "../defaults.js";
import { BoardError, isFatal, messageOf } from "../errors.js";
import { createDebouncer } from "./debounce.js";
import { boardOutage } from "./failures.js";
import type { Service, ServiceOptions } from "./options.js";
import { pollQueue } from "./pass.js";
import { announceQueue } from "./report.js";
import { createRunner } from "./runner.js";
import { cancelIfUnwanted, serviceJob } from "./service-job.js";
import { type ServiceProgress, serviceStatus, skipBackoff } from "./service-status.js";
import { inProcessDispatcher } from "./work-queue.js";

const WATCH_RETRY_MS = 5000;
const JUDGEMENT_CHECK_MS = 30_000;

/** Starts the agents as a service: a poll now, a job for each task that changes, and a slow poll for what was missed. */
export function startService(options: ServiceOptions): Service {
  const { duty = "both", intervalMs = DEFAULT_INTERVAL_MS, settleMs = DEFAULT_SETTLE_MS } = options;
  const controller = new AbortController();
  const { signal } = controller;
  const runner = createRunner(connect({ ...options, signal }), { ...options, isService: true });
  const { board, breakers, clock, emit, index } = runner;
  const dispatcher = options.dispatcher ?? inProcessDispatcher({ clock });
  const progress: ServiceProgress = { running: new Map(), nextPollAt: Number.POSITIVE_INFINITY };
  const fatalErrors: unknown[] = [];

  const stop = (): void => controller.abort();
  function fail(error: unknown): void {
    fatalErrors.push(error);
    stop();
  }
  function warn(doing: string, error: unknown): void {
    if (isFatal(error)) fail(error);
    else if (!signal.aborted) emit({ type: "warning", message: `Could not ${doing}: ${messageOf(error)}` });
  }

  const onSettled = (id: string): void =>
    void dispatcher.dispatch(id).catch((error) => warn("queue a task", error));
  const debouncer = createDebouncer({ settleMs, clock, signal, onSettled });

  async function enqueue(id: string): Promise<void> {
    if (!signal.aborted && !debouncer.isSettling(id)) await dispatcher.dispatch(id);
  }

  function checkJudgement(id: string): void {
    cancelIfUnwanted(runner, id).catch((error) => warn("read a task that is being judged", error));
  }

  async function notify({ taskIds, textEdited }: WebhookEvent): Promise<void> {
    index.markChanged(taskIds);
    for (const id of signal.aborted ? [] : taskIds) {
      checkJudgement(id);
      if (textEdited && settleMs > 0) debouncer.edited(id);
      else await enqueue(id);
    }
  }

  async function enqueueAll(): Promise<void> {
    const due = (await pollQueue(runner)).filter(({ next }) => next.need !== "person");
    for (const role of runner.roles)
      announceQueue(runner, role, due.filter(({ next }) => next.agent === role).length);
    // Without webhooks, only a poll shows that a person has paused a task whose model call hangs.
    for (const id of runner.judging.keys()) if (!due.some((entry) => entry.id === id)) checkJudgement(id);
    for (const { id } of runner.failures.failedLast(due)) await enqueue(id);
  }

  async function poll(): Promise<void> {
    for (let isRetry = false; !signal.aborted; ) {
      let waitMs = intervalMs;
      try {
        // After a failed poll this process still holds the claim on the interval, so no other would poll in its place.
        if (isRetry || (await dispatcher.claimPoll(intervalMs))) await enqueueAll();
        if (isRetry) breakers.board.succeeded();
        isRetry = false;
      } catch (error) {
        if (signal.aborted) return;
        if (isFatal(error) || (error instanceof BoardError && !isTransient(error))) throw error;
        const outage = boardOutage(error, clock.now()) ?? { service: "board", message: messageOf(error) };
        breakers.board.failed(outage);
        waitMs = breakers.board.backOff(outage, intervalMs);
        isRetry = true;
      }
      progress.nextPollAt = clock.now() + waitMs;
      await clock.sleep(waitMs, signal);
    }
  }

  async function watch(): Promise<void> {
    while (board.watch && !signal.aborted) {
      try {
        for await (const event of board.watch({ signal })) await notify(event);
      } catch (error) {
        warn("watch the board", error);
      }
      await clock.sleep(WATCH_RETRY_MS, signal);
    }
  }

  /** With a shared queue, the event or poll that shows a pause may reach only another process. */
  async function checkJudgements(): Promise<void> {
    while (!signal.aborted) {
      for (const id of runner.judging.keys()) checkJudgement(id);
      await clock.sleep(Math.min(intervalMs, JUDGEMENT_CHECK_MS), signal);
    }
  }

  async function serve(): Promise<void> {
    const stopped = once(signal, "abort");
    options.signal?.addEventListener("abort", stop);
    if (options.signal?.aborted) stop();
    if (duty !== "scheduler")
      dispatcher.consume(serviceJob(runner, intervalMs, progress, fail), { concurrency: runner.concurrency });
    const background = duty === "worker" ? [] : [watch().catch(fail), poll().catch(fail)];
    if (options.dispatcher && duty !== "scheduler") background.push(checkJudgements());
    await stopped;
    options.signal?.removeEventListener("abort", stop);
    await Promise.all([...background, dispatcher.close()]);
    if (fatalErrors.length > 0) throw fatalErrors[0];
  }

  const done = serve();
  const ended = done.catch(() => undefined);
  return {
    index,
    notify,
    done,
    status: () => serviceStatus(runner, progress),
    async tryNow(taskId) {
      for (const id of skipBackoff(runner, progress, taskId)) await dispatcher.dispatch(id);
    },
    depth: async () => (await dispatcher.depth()) + debouncer.count(),
    async stop() {
      stop();
      await ended;
    },
  };
}
