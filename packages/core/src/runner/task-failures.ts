import * as z from "zod";
import type { Cache } from "../board/cache.js";
import type { Decision } from "../workflow/writes-for.js";
import type { ServiceName } from "./failures.js";

const MAX_RECORDS = 500;

const failureRecordSchema = z.object({
  /** The service at which the task failed, if the failure came from one. */
  service: z.enum(["board", "ba", "architect"]).optional(),
  message: z.string(),
  remedy: z.string().optional(),
  at: z.number(),
  /** How many tries in a row have failed. */
  attempts: z.number(),
  /** Absent when only the next poll will try again. */
  retryAt: z.number().optional(),
  /** True once that service has worked for another task, which shows that the cause is this one. */
  othersSucceeded: z.boolean().optional(),
  /** The failures at the model that count towards a pause. `input` identifies the text that was judged. */
  atModel: z.object({ input: z.string(), count: z.number() }).optional(),
  /** A decision that was paid for, and that the board did not take. The next try posts it without paying again. */
  unposted: z.object({ input: z.string(), decision: z.custom<Decision>(), paidAt: z.number() }).optional(),
  /** True when the failure paused the task. The record then only keeps the provider's words, which are never posted. */
  isPaused: z.boolean().optional(),
});

export type FailureRecord = z.infer<typeof failureRecordSchema>;

export const savedFailuresSchema = z.array(z.tuple([z.string(), failureRecordSchema]));

/** One record for each task whose last job failed. Losing them only delays a pause, or repeats a judgement. */
export class TaskFailures {
  /** By task id, with the latest failure last. */
  readonly #records: Map<string, FailureRecord>;

  constructor(private readonly cache: Cache<z.infer<typeof savedFailuresSchema>>) {
    this.#records = new Map(cache.get());
  }

  get(id: string): FailureRecord | undefined {
    return this.#records.get(id);
  }

  all(): [id: string, record: FailureRecord][] {
    return [...this.#records];
  }

  set(id: string, record: FailureRecord): void {
    this.#records.delete(id);
    this.#records.set(id, record);
    const [oldest = id] = this.#records.keys();
    if (this.#records.size > MAX_RECORDS) this.#records.delete(oldest);
    this.#save();
  }

  delete(id: string): void {
    if (this.#records.delete(id)) this.#save();
  }

  /** The failures at a service after which it has not worked for any task. They may mean that it is down. */
  unexplainedAt(service: ServiceName): FailureRecord[] {
    return [...this.#records.values()].filter(
      (record) => record.service === service && !record.othersSucceeded,
    );
  }

  /** Records that a service works. `id` names the task that showed it, whose own failure this does not explain. */
  serviceWorked(service: ServiceName, id?: string): void {
    const own = id && this.#records.get(id);
    const others = this.unexplainedAt(service).filter((record) => record !== own);
    for (const record of others) record.othersSucceeded = true;
    if (others.length > 0) this.#save();
  }

  /** Moves the tasks that have failed to the end, so that they hold up no other. */
  failedLast<T extends { id: string }>(queue: T[]): T[] {
    const places = new Map([...this.#records.keys()].map((id, index) => [id, index + 1]));
    return queue.toSorted((a, b) => (places.get(a.id) ?? 0) - (places.get(b.id) ?? 0));
  }

  /** Forgets the failures of tasks that have no work left, such as those that a person has closed. */
  keepOnly(due: { id: string }[]): void {
    const ids = new Set(due.map(({ id }) => id));
    for (const [id, { isPaused }] of this.#records) if (!isPaused && !ids.has(id)) this.delete(id);
  }

  #save(): void {
    this.cache.set(this.all());
  }
}
