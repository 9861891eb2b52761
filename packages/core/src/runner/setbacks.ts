import { LRUCache } from "lru-cache";
import type { ServiceStatus, TaskFailure, Wait } from "../contracts/service-status.js";
import { maskSecrets } from "../secrets.js";
import type { Outage } from "./failures.js";
import type { JobResult } from "./job-result.js";
import type { Runner } from "./runner.js";

interface Setback {
  result: JobResult;
  at: number;
  attempts: number;
  /** Absent when only the next poll will try again. */
  retryAt?: number;
  /** How often the model had answered by then. An outage of a model is over when it has answered again. */
  answers?: number;
}

function remedyFor({ outage, taskRemedy }: Pick<JobResult, "outage" | "taskRemedy">): string {
  const usual = outage
    ? "The agents try again by themselves. If it lasts, check the service."
    : "Mend the cause, then try again.";
  return outage?.remedy ?? taskRemedy ?? usual;
}

const iso = (time: number): string => new Date(time).toISOString();

/** The failures of a service's jobs and polls, kept until they are overcome. */
export class Setbacks {
  readonly #byTask = new LRUCache<string, Setback>({ max: 2000 });
  readonly #running = new Map<string, string>();
  #poll: { nextAt: number; outage?: Outage } = { nextAt: 0 };

  constructor(private readonly runner: Runner) {}

  /** How many tries at the task in a row have failed. */
  attempts(id: string): number {
    return this.#byTask.get(id)?.attempts ?? 0;
  }

  /** Counts the task as running for as long as `job` takes. */
  async track<T>(id: string, job: () => Promise<T>): Promise<T> {
    this.#running.set(id, iso(this.runner.clock.now()));
    return job().finally(() => this.#running.delete(id));
  }

  jobFailed(id: string, result: JobResult, retryAt?: number): void {
    const [at, answers] = [this.runner.clock.now(), this.#answersOf(result.outage)];
    const attempts = this.attempts(id) + (result.outcome === "failed" ? 1 : 0);
    this.#byTask.set(id, { result, at, attempts, retryAt, answers });
  }

  jobSucceeded(id: string): void {
    this.#byTask.delete(id);
  }

  polled(nextAt: number, outage?: Outage): void {
    this.#poll = { nextAt, outage };
  }

  status(): ServiceStatus {
    const failures = new Map<string, TaskFailure>();
    const waits = new Map<Outage["service"], Wait>();
    function noteWait(outage: Outage, nextTryAt: string): void {
      const { service, message } = outage;
      const other = waits.get(service);
      if (other && other.nextTryAt <= nextTryAt) return;
      waits.set(service, {
        service,
        message: maskSecrets(message),
        remedy: remedyFor({ outage }),
        nextTryAt,
      });
    }

    const now = this.runner.clock.now();
    const nextPollAt = this.#poll.nextAt || Number.POSITIVE_INFINITY;
    if (this.#poll.outage) noteWait(this.#poll.outage, iso(nextPollAt));
    for (const [id, { result, at, attempts, retryAt, answers }] of this.#byTask) {
      const next = Math.max(Math.min(retryAt ?? nextPollAt, nextPollAt), result.outage?.retryAt ?? 0);
      const nextTryAt = iso(Number.isFinite(next) ? next : now);
      const message = maskSecrets(result.detail ?? "");
      failures.set(id, { message, remedy: remedyFor(result), at: iso(at), attempts, nextTryAt });
      if (result.outage && answers === this.#answersOf(result.outage)) noteWait(result.outage, nextTryAt);
    }
    return {
      failures,
      waitingFor: [...waits.values()],
      running: new Map(this.#running),
      pauseCauses: new Map(this.runner.pauseCauses.entries()),
    };
  }

  #answersOf(outage: Outage | undefined): number | undefined {
    return outage && outage.service !== "board" ? this.runner.models[outage.service].answers : undefined;
  }
}
