import type { AgentEvent } from "@joan-agents/core";
import type { Context } from "../context.js";

const LEVELS = ["debug", "info", "warn", "error"] as const;

export type LogLevel = (typeof LEVELS)[number];

/** The log of a command that runs until it is stopped: one line of JSON on stderr for each entry. */
export interface Log {
  write(entry: { level: LogLevel; type: string; message: string }): void;
  event(event: AgentEvent): void;
  /** The same context, with its notices and warnings in the log too. */
  context: Context;
}

function levelOf(event: AgentEvent): LogLevel {
  if (event.type === "warning" || event.type === "backoff") return "warn";
  if (event.type !== "task") return "info";
  if (event.outcome === "failed") return "error";
  // Each poll finds every waiting task again.
  return event.outcome.startsWith("awaiting-") ? "debug" : "info";
}

export function openLog(context: Context, minLevel: LogLevel = "info"): Log {
  const { out, flags } = context;
  // Secrets are masked first, because JSON's escapes could keep them from being recognised.
  const clean = (_key: string, value: unknown): unknown =>
    typeof value === "string" ? out.clean(value) : value;

  const write: Log["write"] = ({ level, type, message, ...details }) => {
    if (!flags.verbose && LEVELS.indexOf(level) < LEVELS.indexOf(minLevel)) return;
    out.notice(JSON.stringify({ time: new Date().toISOString(), level, type, message, ...details }, clean));
  };

  const logged: Context["out"] = {
    ...out,
    notice: (message) => write({ level: "info", type: "notice", message }),
    warn: (message) => write({ level: "warn", type: "warning", message }),
    debug: (message) => write({ level: "debug", type: "notice", message }),
  };
  return {
    write,
    event: (event) => write({ ...event, level: levelOf(event) }),
    context: Object.create(context, { out: { value: logged } }),
  };
}
