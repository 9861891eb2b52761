import type { TaskPhase, TaskStatus } from "@joan-agents/core";
import type { Config } from "@joan-agents/core/config";
import type { Context } from "../context.js";
import { BUILD_NAMES, describeBuild, describeConflicts } from "../output/build-status.js";
import { handleOf, STATE_NAMES } from "../output/names.js";
import { style } from "../output/style.js";
import { describeSpend } from "../output/summary.js";
import { duration, indent, table } from "../output/text.js";
import { boardName } from "../wiring/board.js";
import { withRepositoryClient } from "../wiring/client.js";
import { withLedger } from "../wiring/ledger.js";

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
  const milliseconds = Date.now() - Date.parse(since);
  return milliseconds < 60_000 ? "just now" : duration(milliseconds);
}

function describeTask(status: TaskStatus): string {
  const { task, people, build, conflicts, recommended, ignoredAnswers, problem } = status;
  const notes = [
    people && `${build ? "assigned to" : "waits for"} ${people.join(", ")}`,
    recommended && `recommended: ${recommended}`,
    ignoredAnswers &&
      `not read: a reply by ${ignoredAnswers.join(", ")}, who is neither on the team nor the reporter`,
    problem,
    ...(build ? describeBuild(build) : []),
    ...describeConflicts(conflicts),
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

function toJson({
  task: { id, key, title, column },
  people = [],
  conflicts = [],
  ...rest
}: TaskStatus): object {
  return { id, key, title, column, ...rest, people, conflicts };
}

function describeHandedOver(tasks: TaskStatus[], limit: number, config: Config): string {
  const groups = Object.entries(BUILD_NAMES).flatMap(([state, name]) => {
    const group = tasks.filter(({ build }) => build?.state === state);
    return group.length > 0 ? indent(describeSection(`${name}: ${group.length}`, group, limit, config)) : [];
  });
  return [style.bold(`${STATE_NAMES["handed-over"]}: ${tasks.length}`), ...groups].join("\n");
}

export async function status(context: Context): Promise<void> {
  const { project, survey, spend } = await withRepositoryClient(context, async (client, project, board) => ({
    project,
    survey: await client.overview(),
    spend: await withLedger(context, project, board, (ledger) =>
      ledger.spentOn(new Date().toISOString().slice(0, 10)),
    ),
  }));
  const inState = (state: string): TaskStatus[] => survey.filter((status) => status.state === state);
  const counts = Object.fromEntries(Object.keys(STATE_NAMES).map((state) => [state, inState(state).length]));
  const tasks = SECTIONS.flatMap(([state, waitsFor]) =>
    inState(state).map((each) => ({ ...toJson(each), waitsFor })),
  );
  const handedOver = inState("handed-over");
  const changed = survey.filter((status) => status.requirementsChanged);
  const requirementsChanged = changed.map(({ task: { id, key, title } }) => ({ id, key, title }));
  const where = await boardName(project);
  const { budget } = project.config;
  const { onlyTag = null } = project.config.workflow;

  const data = {
    counts,
    tasks,
    handedOver: handedOver.map(toJson),
    requirementsChanged,
    onlyTag,
    spend,
    budget,
  };
  context.out.result(data, () => {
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
      describeHandedOver(handedOver, limit, project.config),
      `Spent today (UTC): ${describeSpend(spend)}, of a budget of $${budget.perDayUsd}`,
    ].join("\n\n");
  });
}
