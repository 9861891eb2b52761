import { type Clock, systemClock } from "../clock.js";
import type { Board } from "../contracts/board.js";
import type { AgentEvent } from "../runner/events.js";
import type { ConnectionOptions } from "../runner/options.js";
import { type Rules, resolveRules } from "../workflow/rules.js";
import { type Access, openAccess } from "./access.js";
import { type Layout, openLayout } from "./layout.js";

/** A board, and all that is needed to use it well. */
export interface Connection {
  board: Board;
  rules: Rules;
  clock: Clock;
  signal: AbortSignal | undefined;
  access: Access;
  layout: Layout;
  emit(event: AgentEvent): void;
}

export function backoffEvent(cause: string, until: number, now: number): AgentEvent {
  const seconds = Math.ceil((until - now) / 1000);
  const wait = seconds < 180 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  const time = new Date(until).toISOString();
  return {
    type: "backoff",
    until: time,
    message: `${cause} Waiting ${wait}, until ${time.slice(11, 19)} UTC.`,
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
  const emit = (event: AgentEvent): void => onEvent?.(event);
  const onWait = (until: number): void =>
    emit(backoffEvent("The board's rate limit is reached.", until, clock.now()));
  const access = openAccess({ board, clock, signal, cooldown, onWait });
  return {
    board,
    rules: resolveRules(workflow),
    clock,
    signal,
    access,
    layout: openLayout(board, access),
    emit,
  };
}
