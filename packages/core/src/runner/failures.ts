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
}

export function outageOf(error: unknown, agent: AgentRole, now: number): Outage | undefined {
  if (!(error instanceof BoardError || error instanceof ModelError) || isFatal(error)) return undefined;
  // These are about one task. `forbidden` may be about all of them, as with a token that can only read.
  if (error.kind === "invalid" || error.kind === "not-found") return undefined;
  const retryAt = error.retryAfterMs === undefined ? undefined : now + error.retryAfterMs;
  return { service: error instanceof BoardError ? "board" : agent, message: error.message, retryAt };
}

// One task can be the cause of a service's failure, so a few in a row are needed to stop asking.
const FAILURES_IN_A_ROW = 5;

/** Stops asking a service that is down or has asked for a wait. */
export class CircuitBreakers {
  readonly #failures = new Map<Outage["service"], { count: number; last: Outage }>();

  failed(outage: Outage): void {
    const { count = 0, last } = this.#failures.get(outage.service) ?? {};
    const longest =
      last && (last.retryAt ?? 0) > (outage.retryAt ?? 0) && count > 0 ? { retryAt: last.retryAt } : {};
    this.#failures.set(outage.service, { count: count + 1, last: { ...outage, ...longest } });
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
const LONGEST_BACKOFF_MS = 300_000;

/** How long to wait after the `streak`th outage in a row. */
export function backoffMs(outage: Outage, streak: number, intervalMs: number, now: number): number {
  const asked = (outage.retryAt ?? 0) - now;
  // Approvals need no model, so polling goes on while one is out of reach.
  if (asked > 0) return outage.service === "board" ? asked : Math.min(asked, intervalMs);
  const doubled = Math.min(intervalMs, FIRST_BACKOFF_MS) * 2 ** (streak - 1);
  return Math.min(doubled, Math.max(intervalMs, LONGEST_BACKOFF_MS));
}
