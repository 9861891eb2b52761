import type { AgentRole } from "../contracts/agent.js";
import { BoardError, InputError, ModelError } from "../errors.js";

/** Bad credentials or config, which end the run: no later task or pass would fare better. */
export function isFatal(error: unknown): boolean {
  if (error instanceof ModelError) return ["auth", "forbidden", "not-found", "invalid"].includes(error.kind);
  return error instanceof InputError || (error instanceof BoardError && error.kind === "auth");
}

/** A failure of a service. It pauses nothing, and is waited out. */
export interface Outage {
  /** The board, or one agent's model. */
  service: "board" | AgentRole;
  message: string;
  /** When the service asked to be tried again. */
  retryAt?: number;
  /** What a person must do, when waiting alone will not end it. */
  remedy?: string;
  /** One task's text may be the cause, and not the service. */
  isUnconfirmed?: boolean;
}

const retryAtOf = ({ retryAfterMs }: BoardError | ModelError, now: number): number | undefined =>
  retryAfterMs === undefined ? undefined : now + retryAfterMs;

export function modelOutage(error: ModelError, service: AgentRole, now: number): Outage {
  const outage = { service, message: error.message, retryAt: retryAtOf(error, now) };
  if (error.reason === "billing")
    return { ...outage, remedy: "Add credit, or raise the spending cap, at the model's provider." };
  if (!isFatal(error)) return outage;
  return {
    ...outage,
    remedy:
      "Mend the model's key, name or set-up. A change to the config or the environment needs a restart.",
  };
}

/** The board's outage that an error shows, if any. */
export function boardOutage(error: unknown, now: number): Outage | undefined {
  // `invalid` and `not-found` are about one task. `forbidden` may be about all, as with a token that can only read.
  if (!(error instanceof BoardError) || ["auth", "invalid", "not-found"].includes(error.kind))
    return undefined;
  const remedy = error.kind === "forbidden" ? "Give the agents' account the right to do this." : undefined;
  return { service: "board", message: error.message, retryAt: retryAtOf(error, now), remedy };
}

// One task can be the cause of a service's failure, so a few in a row are needed to stop asking.
const FAILURES_IN_A_ROW = 5;

/** Stops asking a service that is down or has asked for a wait. */
export class CircuitBreakers {
  readonly #failures = new Map<Outage["service"], { count: number; last: Outage }>();

  failed(outage: Outage, times = 1): void {
    const { count = 0, last } = this.#failures.get(outage.service) ?? {};
    const longest =
      last && (last.retryAt ?? 0) > (outage.retryAt ?? 0) && count > 0 ? { retryAt: last.retryAt } : {};
    this.#failures.set(outage.service, { count: count + times, last: { ...outage, ...longest } });
  }

  /** For an outage that is certain: the service is not asked again until the next reset. */
  open(outage: Outage): void {
    this.failed(outage, FAILURES_IN_A_ROW);
  }

  /** A person says that the cause is mended. The board's own wait is kept by its cooldown. */
  clear(): void {
    this.#failures.clear();
  }

  succeeded(service: Outage["service"], now: number): void {
    const retryAt = this.#failures.get(service)?.last.retryAt ?? 0;
    if (retryAt <= now) this.#failures.delete(service);
  }

  /** A new pass tries each service again, unless it asked for a longer wait. */
  reset(now: number): void {
    for (const service of this.#failures.keys()) this.succeeded(service, now);
  }

  /** The outage that keeps a service from being asked now, if any. */
  blocking(service: Outage["service"], now: number): Outage | undefined {
    const { count = 0, last } = this.#failures.get(service) ?? {};
    if (count >= FAILURES_IN_A_ROW) return last;
    // The agents usually share a key and always a budget, so a wait that one was asked for holds both.
    return [...this.#failures.values()]
      .map((failures) => failures.last)
      .find(
        (outage) => (outage.service === "board") === (service === "board") && (outage.retryAt ?? 0) > now,
      );
  }
}

const FIRST_BACKOFF_MS = 30_000;
const AFTER_ASKED_WAIT_MS = 1000;
const LONGEST_BACKOFF_MS = 300_000;

/** How long to wait after the `streak`th failure in a row. */
export function backoffMs(
  outage: Outage | undefined,
  streak: number,
  intervalMs: number,
  now: number,
): number {
  const asked = (outage?.retryAt ?? 0) - now;
  // Approvals need no model, so polling goes on while one is out of reach.
  if (asked > 0) return outage?.service === "board" ? asked : Math.min(asked, intervalMs);
  // A wait that the service asked for may have run out while the job or pass was ending.
  const first = outage?.retryAt === undefined ? FIRST_BACKOFF_MS : AFTER_ASKED_WAIT_MS;
  const doubled = Math.min(intervalMs, first) * 2 ** (streak - 1);
  return Math.min(doubled, Math.max(intervalMs, LONGEST_BACKOFF_MS));
}
