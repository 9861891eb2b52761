import type { Board, Spend, TaskPhase, TaskStatus } from "@joan-agents/core";
import type { Config } from "@joan-agents/core/config";
import type { Context } from "../context.js";
import { handleOf, STATE_NAMES } from "../output/names.js";
import { style } from "../output/style.js";
import { describeSpend } from "../output/summary.js";
import { indent, plural, table } from "../output/text.js";
import { boardName } from "../wiring/board.js";
import { withClient } from "../wiring/client.js";
import type { Project } from "../wiring/project.js";
import { openQueue } from "../wiring/queue.js";
import { openProjectJournal } from "../wiring/runner.js";

/** What waits for people comes first, with what to do about it. */
const SECTIONS: [TaskPhase, waitsFor: string, advice?: string][] = [
  ["needs-answer", "people", "task comment ID TEXT"],
  ["needs-review", "people", "task show ID, then task approve ID or task revise ID TEXT"],
  ["invalid", "people", "task edit ID"],
  ["paused", "people", "take the pause tag off to resume"],
  ["stranded", "people", "doctor gives the remedies"],
  ["to-analyse", "ba"],
  ["to-plan", "architect"],
  ["to-finish", "agents"],
];
const MAX_LISTED = 10;

function age(since: string): string {
  const minutes = Math.max(0, Math.floor((Date.now() - Date.parse(since)) / 60_000));
  if (minutes === 0) return "just now";
  if (minutes < 60) return plural(minutes, "minute");
  return minutes < 48 * 60
    ? plural(Math.floor(minutes / 60), "hour")
    : plural(Math.floor(minutes / 1440), "day");
}

function describeTask({ task, recommended, ignoredAnswers, problem }: TaskStatus): string {
  const notes = [
    recommended && `recommended: ${recommended}`,
    ignoredAnswers &&
      `not read: a reply by ${ignoredAnswers.join(", ")}, who is neither on the team nor the reporter`,
    problem,
  ].filter(Boolean);
  return notes.length > 0 ? `${task.title} (${notes.join("; ")})` : task.title;
}

function describeSection(heading: string, tasks: TaskStatus[], limit: number, config: Config): string {
  const rows = tasks
    .slice(0, limit)
    .map((status) => [handleOf(status.task, config), age(status.since), describeTask(status)]);
  const rest = tasks.length - rows.length;
  const more = rest > 0 ? [style.dim(`and ${rest} more; --verbose lists them all`)] : [];
  return [heading, indent([...table(rows), ...more].join("\n"))].join("\n");
}

/** Workers count their spend on the queue that they share. */
async function readSpendToday(context: Context, project: Project, board: Board): Promise<Spend> {
  const queue = await openQueue(context, project, board);
  try {
    return await (queue?.ledger ?? openProjectJournal(project)).spentOn(
      new Date().toISOString().slice(0, 10),
    );
  } finally {
    await queue?.close();
  }
}

export async function status(context: Context): Promise<void> {
  const { project, survey, spend } = await withClient(context, async (client, project, board) => ({
    project,
    survey: await client.survey(),
    spend: await readSpendToday(context, project, board),
  }));
  const inState = (state: string): TaskStatus[] => survey.filter((status) => status.state === state);
  const counts = Object.fromEntries(Object.keys(STATE_NAMES).map((state) => [state, inState(state).length]));
  const tasks = SECTIONS.flatMap(([state, waitsFor]) =>
    inState(state).map(
      ({ task: { id, key, title, column }, since, recommended, ignoredAnswers, problem, remedy }) => ({
        id,
        key,
        title,
        column,
        state,
        waitsFor,
        since,
        recommended,
        ignoredAnswers,
        problem,
        remedy,
      }),
    ),
  );
  const changed = survey.filter((status) => status.requirementsChanged);
  const requirementsChanged = changed.map(({ task: { id, key, title } }) => ({ id, key, title }));
  const where = await boardName(project);
  const { budget } = project.config;
  const { onlyTag = null } = project.config.workflow;

  context.out.result({ counts, tasks, requirementsChanged, onlyTag, spend, budget }, () => {
    const limit = context.flags.verbose ? Infinity : MAX_LISTED;
    const sections = SECTIONS.filter(([state]) => counts[state]).map(([state, , advice]) => {
      const heading = style.bold(`${STATE_NAMES[state]}: ${counts[state]}`);
      return describeSection(
        advice ? `${heading}  ${style.dim(`(${advice})`)}` : heading,
        inState(state),
        limit,
        project.config,
      );
    });
    if (changed.length > 0) {
      const heading = style.bold(`Handed over, and the requirements have changed since: ${changed.length}`);
      sections.push(
        describeSection(`${heading}  ${style.dim("(task brief ID)")}`, changed, limit, project.config),
      );
    }
    return [
      `On ${where}${onlyTag ? `, among tasks tagged ${onlyTag}` : ""}:`,
      ...(sections.length > 0 ? sections : ["Nothing is waiting."]),
      `${STATE_NAMES["handed-over"]}: ${counts["handed-over"]}\nSpent today (UTC): ${describeSpend(spend)}, of a budget of $${budget.perDayUsd}`,
    ].join("\n\n");
  });
}
