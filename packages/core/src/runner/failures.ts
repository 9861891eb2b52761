import type { AgentRole } from "../contracts/agent.js";
import { BoardError, isFatal, type ModelError } from "../errors.js";

/** The board, or one agent's model. */
export type ServiceName = "board" | AgentRole;

/** A failure of a service. It pauses no task, and is waited out. */
export interface Outage {
  service: ServiceName;
  message: string;
  /** The time before which the service asked not to be called. */
  retryAt?: number;
  /** What a person must do, when waiting alone will not end the outage. */
  remedy?: string;
  /** Present when a task's text may be the cause, and not the service. */
  mayBeTask?: ModelError;
}

const retryAtOf = ({ retryAfterMs }: BoardError | ModelError, now: number): number | undefined =>
  retryAfterMs === undefined ? undefined : now + retryAfterMs;

export function modelOutage(error: ModelError, service: AgentRole, now: number): Outage {
  const outage = { service, message: error.message, retryAt: retryAtOf(error, now) };
  if (error.reason === "billing")
    return { ...outage, remedy: "Add credit, or raise the spending cap, at the model's provider." };
  if (!isFatal(error)) return outage;
  const remedy =
    "Fix the model's key, name or set-up. A change to the config or the environment needs a restart.";
  return { ...outage, remedy };
}

/** The outage of the board that an error shows, if it shows one. */
export function boardOutage(error: unknown, now: number): Outage | undefined {
  // `invalid` and `not-found` concern one task. `forbidden` may concern all of them, as with a token that can only read.
  if (!(error instanceof BoardError) || ["auth", "invalid", "not-found"].includes(error.kind))
    return undefined;
  const remedy = error.kind === "forbidden" ? "Give the agents' account the right to do this." : undefined;
  return { service: "board", message: error.message, retryAt: retryAtOf(error, now), remedy };
}

const FIRST_BACKOFF_MS = 30_000;
const FIRST_BACKOFF_AFTER_RETRY_AT_MS = 1000;
const MAX_BACKOFF_MS = 300_000;

/** How long to wait after `failures` failures in a row. `intervalMs` is the time between two ordinary polls. */
export function backoffMs(
  outage: Outage | undefined,
  failures: number,
  intervalMs: number,
  now: number,
): number {
  const requested = (outage?.retryAt ?? 0) - now;
  // Approvals need no model, so polling goes on while a model is unavailable.
  if (requested > 0) return outage?.service === "board" ? requested : Math.min(requested, intervalMs);
  // A wait that the service asked for may have run out while the job or the pass was ending.
  const first = outage?.retryAt === undefined ? FIRST_BACKOFF_MS : FIRST_BACKOFF_AFTER_RETRY_AT_MS;
  const doubled = Math.min(intervalMs, first) * 2 ** (failures - 1);
  return Math.min(doubled, Math.max(intervalMs, MAX_BACKOFF_MS));
}
