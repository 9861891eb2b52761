import { resolve } from "node:path";
import {
  type AgentRole,
  type Board,
  openJournal,
  type RunOptions,
  runAgents,
  type Summary,
} from "@joan-agents/core";
import { checkApprovers } from "@joan-agents/core/internal";
import type { Context } from "../context.js";
import { eventReporter } from "../output/events.js";
import { eventWithoutText, hideDetails, summaryWithoutText } from "../output/no-task-text.js";
import { describeSummary } from "../output/summary.js";
import { checkCodeMayBeQuoted, createAgents } from "../wiring/agents.js";
import { withBoard } from "../wiring/board.js";
import { withLock } from "../wiring/lock.js";
import { loadProject, type Project } from "../wiring/project.js";
import { pollingIntervalMs, runnerOptions } from "../wiring/runner.js";

export interface RunFlags {
  loop?: boolean;
  maxIdle?: number | "never";
  task?: string;
  concurrency?: number;
  limit?: number;
  dryRun?: boolean;
  /** False with `--no-task-text`. */
  taskText: boolean;
  journal?: string;
}

const NOTHING_DONE: Summary = {
  ok: true,
  tasks: [],
  spend: { calls: 0, inputTokens: 0, outputTokens: 0, costUsd: 0, unpricedTokens: 0 },
};

function loopOptions(project: Project, flags: RunFlags): RunOptions["loop"] {
  if (!flags.loop) return undefined;
  const maxIdle = flags.maxIdle ?? project.config.settings.maxIdlePolls;
  return { intervalMs: pollingIntervalMs(project), maxIdlePolls: maxIdle === "never" ? Infinity : maxIdle };
}

/** `ba`, `architect` and `run`. */
export async function run(context: Context, wanted: AgentRole[], flags: RunFlags): Promise<void> {
  const { out } = context;
  if (flags.maxIdle !== undefined && !flags.loop) out.warn("--max-idle has no effect without --loop.");
  const project = await loadProject(context);
  if (!flags.taskText) hideDetails(out);

  async function runOn(board: Board): Promise<Summary> {
    const problem = checkApprovers(board, project.config.workflow);
    if (problem && wanted.includes("architect")) out.warn(`${problem.message} ${problem.remedy}`);
    const agents = await createAgents(context, project, { roles: wanted, keepsRunning: flags.loop });
    if (agents.length === 0) return NOTHING_DONE;
    await checkCodeMayBeQuoted(board, agents);
    const journal = flags.journal ? openJournal(resolve(context.cwd, flags.journal)) : undefined;
    const onEvent = eventReporter(context, flags);
    const shared = runnerOptions(context, project, { board, agents, journal, onEvent });
    const start = (): Promise<Summary> =>
      runAgents({
        ...shared,
        onEvent: (event) => shared.onEvent?.(flags.taskText ? event : eventWithoutText(event)),
        concurrency: flags.concurrency ?? shared.concurrency,
        taskId: flags.task,
        limit: flags.limit,
        dryRun: flags.dryRun,
        loop: loopOptions(project, flags),
      });
    const roles = agents.map(({ role }) => role);
    return flags.dryRun ? start() : withLock(context, { project, board, roles }, start);
  }

  const result = await withBoard(context, project, runOn);
  const summary = flags.taskText ? result : summaryWithoutText(result);
  if (!summary.ok) context.exitCode = 1;
  const { onlyTag } = project.config.workflow;
  if (onlyTag && summary.ok && summary.tasks.length === 0 && !flags.loop && flags.task === undefined) {
    out.notice(
      `The agents touch only tasks tagged ${onlyTag} ("workflow.onlyTag"), and none needs them now.`,
    );
  }
  const text = describeSummary(summary, { ...flags, stopped: context.signal.aborted });
  if (flags.loop) out.event({ type: "summary", ...summary }, text);
  else out.result(summary, () => text);
}
