import { once, setMaxListeners } from "node:events";
import { isPassing } from "../board/access.js";
import { backoffEvent } from "../board/connection.js";
import type { WebhookEvent } from "../contracts/board.js";
import { DEFAULT_INTERVAL_MS, DEFAULT_SETTLE_MS } from "../defaults.js";
import { BoardError, messageOf } from "../errors.js";
import { backoffMs, endsTheRun, outageOf } from "./failures.js";
import { inProcessDispatcher } from "./in-process-dispatcher.js";
import type { Service, ServiceOptions } from "./options.js";
import { buildQueue } from "./queue.js";
import { createRunner } from "./runner.js";
import { serviceJob } from "./service-job.js";
import { createSettler } from "./settler.js";

const WATCH_RETRY_MS = 5000;

/** Starts the agents as a service: a pass now, a job for each task that changes, and a slow poll for what was missed. */
export function startService(options: ServiceOptions): Service {
  const { duty = "both", intervalMs = DEFAULT_INTERVAL_MS, settleMs = DEFAULT_SETTLE_MS } = options;
  const controller = new AbortController();
  const { signal } = controller;
  const runner = createRunner({ ...options, signal });
  const { board, clock, emit } = runner;
  const dispatcher = options.dispatcher ?? inProcessDispatcher({ clock });
  const fatal: unknown[] = [];
  setMaxListeners(0, signal);

  const stop = (): void => controller.abort();
  function fail(error: unknown): void {
    fatal.push(error);
    stop();
  }
  function warn(doing: string, error: unknown): void {
    if (endsTheRun(error)) fail(error);
    else if (!signal.aborted) emit({ type: "warning", message: `Could not ${doing}: ${messageOf(error)}` });
  }

  const onSettled = (id: string): void =>
    void dispatcher.dispatch(id).catch((error) => warn("queue a task", error));
  const settler = createSettler({ settleMs, clock, signal, onSettled });

  async function notify({ taskIds, textEdited }: WebhookEvent): Promise<void> {
    for (const id of signal.aborted ? [] : taskIds) {
      if (textEdited && settleMs > 0) settler.edited(id);
      else if (!settler.isSettling(id)) await dispatcher.dispatch(id);
    }
  }

  async function queueWork(): Promise<void> {
    runner.branches.forget();
    const due = (await buildQueue(runner)).filter(({ need }) => need !== "person");
    for (const { role: agent } of runner.agents) {
      const count = due.filter((entry) => entry.agent === agent).length;
      if (count > 0) emit({ type: "queue", agent, count, message: `Found ${count} tasks to process` });
    }
    await notify({ taskIds: due.map(({ id }) => id) });
  }

  async function poll(): Promise<void> {
    for (let failures = 0; !signal.aborted; ) {
      let wait = intervalMs;
      try {
        // Whoever claimed a poll that failed owes it to the group.
        if (failures > 0 || (await dispatcher.claimPoll(intervalMs))) await queueWork();
        failures = 0;
      } catch (error) {
        if (signal.aborted) return;
        if (endsTheRun(error) || (error instanceof BoardError && !isPassing(error))) return fail(error);
        const outage = outageOf(error, "ba", clock.now()) ?? { service: "board", message: messageOf(error) };
        wait = backoffMs(outage, ++failures, intervalMs, clock.now());
        emit(backoffEvent(outage.message, clock.now() + wait, clock.now()));
      }
      await clock.sleep(wait, signal);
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
      dispatcher.consume(serviceJob(runner, intervalMs, fail), { concurrency: runner.concurrency });
    const background = duty === "worker" ? [] : [watch().catch(fail), poll().catch(fail)];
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
    depth: async () => (await dispatcher.depth()) + settler.count(),
    async stop() {
      stop();
      await ended;
    },
  };
}
