import { setMaxListeners } from "node:events";
import { LRUCache } from "lru-cache";
import { type Clock, systemClock } from "../clock.js";
import type { Board } from "../contracts/board.js";
import type { Cooldown } from "../contracts/dispatcher.js";
import type { AgentEvent } from "../contracts/events.js";
import type { PlannedWork } from "../contracts/team.js";
import { maskSecrets } from "../secrets.js";
import { resolveWorkflow, type Workflow, type WorkflowOptions } from "../workflow/options.js";
import { type Access, openAccess } from "./access.js";
import { type Layout, openLayout } from "./layout.js";
import { OpenTasks } from "./open-tasks.js";

/** The options that the runner, the service and the client all take. */
export interface ConnectionOptions {
  board: Board;
  workflow?: WorkflowOptions;
  onEvent?(event: AgentEvent): void;
  /** Ends sleeps, cancels model calls and lets begun writes finish. */
  signal?: AbortSignal;
  clock?: Clock;
  /** Shares the board's rate-limit waits with other processes. By default they hold only in this one. */
  cooldown?: Cooldown;
}

/** A board with its workflow, its cached layout and tasks, and the retries and pacing that every request goes through. */
export interface Connection {
  board: Board;
  workflow: Workflow;
  clock: Clock;
  signal: AbortSignal | undefined;
  access: Access;
  layout: Layout;
  openTasks: OpenTasks;
  /** The plans that have been read, by task. `place` is the column and tags that the task had then. */
  notedPlans: Map<string, { work: PlannedWork | undefined; place?: string; at: number }>;
  /** Where a client keeps those plans for the next process. A runner keeps them with its index. */
  planCache?: { directory: string; key?: string };
  emit(event: AgentEvent): void;
  /** Emits a warning, unless the same one was given recently. */
  warnOnce(message: string): void;
}

export function backoffEvent(cause: string, until: number, now: number): AgentEvent {
  const seconds = Math.ceil((until - now) / 1000);
  const wait = seconds < 180 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  const time = new Date(until).toISOString();
  return {
    type: "backoff",
    until: time,
    message: `${cause.replace(/(?<![.!?])$/, ".")} Waiting ${wait}, until ${time.slice(11, 19)} UTC.`,
  };
}

export function connect({
  board,
  workflow,
  clock = systemClock,
  signal,
  cooldown,
  onEvent,
}: ConnectionOptions): Connection {
  // Messages quote titles, and end up in logs and the journal.
  const emit = (event: AgentEvent): void => onEvent?.({ ...event, message: maskSecrets(event.message) });
  const onWait = (until: number): void =>
    emit(backoffEvent("The board's rate limit is reached.", until, clock.now()));
  // Every request and sleep that is under way listens to the signal, so many listeners do not mean a leak.
  if (signal) setMaxListeners(0, signal);
  const access = openAccess({ board, clock, signal, cooldown, onWait });
  const warned = new LRUCache<string, true>({ max: 200 });
  return {
    board,
    workflow: { ...resolveWorkflow(workflow), guestsCanTag: board.guestsCanTag },
    clock,
    signal,
    access,
    layout: openLayout(board, access),
    openTasks: new OpenTasks({ board, access }, clock),
    notedPlans: new Map(),
    emit,
    warnOnce(message) {
      if (!warned.has(message)) emit({ type: "warning", message });
      warned.set(message, true);
    },
  };
}
