import { mkdirSync } from "node:fs";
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
import { tagKey } from "./board-key.js";
import type { Project } from "./project.js";
import { ensureStateDirectory } from "./state.js";

/** The project's record of steps and spend. */
export function openProjectJournal(project: Project): Journal {
  return openJournal(join(ensureStateDirectory(project), "journal.jsonl"), { scope: tagKey(project) });
}

/** Two configs in one folder would overwrite each other's caches, so each `onlyTag` has a folder of its own. */
export function cacheOf(project: Project): RunnerOptions["cache"] {
  const tag = tagKey(project);
  const directory = join(ensureStateDirectory(project), tag ? `tag-${tag}` : "");
  mkdirSync(directory, { recursive: true });
  return { directory, key: JSON.stringify(project.config) };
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
    cache: cacheOf(project),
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
