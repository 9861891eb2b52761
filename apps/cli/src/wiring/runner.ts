import { join } from "node:path";
import {
  type Agent,
  type AgentEvent,
  type Board,
  type Journal,
  openJournal,
  type RunnerOptions,
} from "@joan-agents/core";
import { workflowOptions } from "@joan-agents/core/config";
import type { Context } from "../context.js";
import type { Project } from "./project.js";
import { ensureStateDirectory } from "./state.js";

/** The project's record of steps and spend. */
export function openProjectJournal(project: Project): Journal {
  return openJournal(join(ensureStateDirectory(project), "journal.jsonl"));
}

interface RunnerInputs {
  board: Board;
  agents: Agent[];
  onEvent(event: AgentEvent): void;
  journal?: Journal;
}

/** What `runAgents` and `startService` share, from the config. Each event goes to the journal, then to `onEvent`. */
export function runnerOptions(
  context: Context,
  project: Project,
  { board, agents, onEvent, journal = openProjectJournal(project) }: RunnerInputs,
): RunnerOptions {
  const { config } = project;
  return {
    board,
    agents,
    workflow: workflowOptions(config),
    concurrency: config.settings.concurrency,
    budget: config.budget,
    ledger: journal,
    cache: { directory: ensureStateDirectory(project), key: JSON.stringify(config) },
    signal: context.signal,
    onEvent(event) {
      journal.append(event);
      onEvent(event);
    },
  };
}

export function pollingIntervalMs({ config }: Project): number {
  return config.settings.pollingIntervalMinutes * 60_000;
}
