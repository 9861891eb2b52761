import { once } from "node:events";
import { isTransient } from "../board/access.js";
import { connect } from "../board/connection.js";
import type { WebhookEvent } from "../contracts/board.js";
import { DEFAULT_INTERVAL_MS, DEFAULT_SETTLE_MS } from "../defaults.js";
import { BoardError, messageOf } from "../errors.js";
import { createDebouncer } from "./debounce.js";
import { boardOutage, isFatal } from "./failures.js";
import { inProcessDispatcher } from "./in-process-dispatcher.js";
import type { RunningService, ServiceOptions } from "./options.js";
import { buildQueue } from "./poll.js";
import { type NextPoll, pollLoop } from "./poll-loop.js";
import { describeQueue } from "./report.js";
import { createRunner } from "./runner.js";
import { serviceJob } from "./service-job.js";
import { Setbacks } from "./setbacks.js";

const WATCH_RETRY_MS = 5000;

/** Starts the agents as a service: a pass now, a job for each task that changes, and a slow poll for what was missed. */
export function startService(options: ServiceOptions): RunningService {
  const { duty = "both", intervalMs = DEFAULT_INTERVAL_MS, settleMs = DEFAULT_SETTLE_MS } = options;
  const controller = new AbortController();
  const { signal } = controller;
  const runner = createRunner(connect({ ...options, signal }), { ...options, isService: true });
  const { board, clock, emit } = runner;
  const dispatcher = options.dispatcher ?? inProcessDispatcher({ clock });
  const setbacks = new Setbacks(runner);
  const fatal: unknown[] = [];

  const stop = (): void => controller.abort();
  function fail(error: unknown): void {
    fatal.push(error);
    stop();
  }
  function warn(doing: string, error: unknown): void {
    if (isFatal(error)) fail(error);
    else if (!signal.aborted) emit({ type: "warning", message: `Could not ${doing}: ${messageOf(error)}` });
  }

  const onSettled = (id: string): void =>
    void dispatcher.dispatch(id).catch((error) => warn("queue a task", error));
  const debouncer = createDebouncer({ settleMs, clock, signal, onSettled });

  async function notify({ taskIds, textEdited }: WebhookEvent): Promise<void> {
    for (const id of signal.aborted ? [] : taskIds) {
      if (textEdited && settleMs > 0) debouncer.edited(id);
      else if (!debouncer.isSettling(id)) await dispatcher.dispatch(id);
    }
  }

  async function queueWork(): Promise<void> {
    const due = runner.strikes.failedLast((await buildQueue(runner)).filter(({ need }) => need !== "person"));
    for (const agent of runner.roles) {
      const count = due.filter((entry) => entry.agent === agent).length;
      if (count > 0) emit({ type: "queue", agent, count, message: describeQueue(count) });
    }
    await notify({ taskIds: due.map(({ id }) => id) });
  }

  async function poll(isRetry: boolean): Promise<NextPoll> {
    if (signal.aborted) return "stop";
    try {
      // After a failed poll this process still holds the interval's claim, so no other would poll in its place.
      if (isRetry || (await dispatcher.claimPoll(intervalMs))) await queueWork();
      return "later";
    } catch (error) {
      if (signal.aborted) return "stop";
      if (isFatal(error) || (error instanceof BoardError && !isTransient(error))) throw error;
      return boardOutage(error, clock.now()) ?? { service: "board", message: messageOf(error) };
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

  async function serve(): Promise<void> {
    const stopped = once(signal, "abort");
    options.signal?.addEventListener("abort", stop);
    if (options.signal?.aborted) stop();
    if (duty !== "scheduler")
      dispatcher.consume(serviceJob(runner, intervalMs, setbacks, fail), { concurrency: runner.concurrency });
    const background =
      duty === "worker"
        ? []
        : [
            watch().catch(fail),
            pollLoop(runner, intervalMs, poll, (at, outage) => setbacks.polled(at, outage)).catch(fail),
          ];
    await stopped;
    options.signal?.removeEventListener("abort", stop);
    await Promise.all([...background, dispatcher.close()]);
    if (fatal.length > 0) throw fatal[0];
  }

  const done = serve();
  const ended = done.catch(() => undefined);
  return {
    notify,
    done,
    status: () => setbacks.status(),
    async tryNow(taskId) {
      runner.breakers.clear();
      await dispatcher.dispatch(taskId);
    },
    depth: async () => (await dispatcher.depth()) + debouncer.count(),
    async stop() {
      stop();
      await ended;
    },
  };
}
