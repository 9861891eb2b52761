import { resolve } from "node:path";
import {
  type Backlog,
  type BacklogTask,
  type ColumnMap,
  importBacklog,
  readBacklog,
} from "@joan-agents/import";
import type { Context } from "../../context.js";
import { indent, oneLine, plural } from "../../output/text.js";
import { withBoard } from "../../wiring/board.js";
import { boardKey } from "../../wiring/board-key.js";
import { clientOptions } from "../../wiring/client.js";
import { withLock } from "../../wiring/lock.js";
import { loadProject } from "../../wiring/project.js";
import { ensureStateDirectory, shareLog } from "../../wiring/state.js";

export interface ImportFlags {
  openOnly?: boolean;
  dryRun?: boolean;
  map?: ColumnMap;
  encoding?: string;
}

const PREVIEW = { tasks: 5, characters: 300 };

function warnOfOddRows({ out }: Context, tasks: BacklogTask[]): void {
  const untitled = tasks.filter(({ title }) => title === "");
  if (untitled[0]) {
    const rows = plural(untitled.length, "row");
    out.warn(`No title in ${rows}, the first on line ${untitled[0].line}. Such a task is marked Invalid.`);
  }
  const closed = tasks.filter((task) => task.closed).length;
  if (closed > 0) {
    out.warn(
      `The file has ${plural(closed, "row")} marked done or cancelled. --open-only leaves such rows out.`,
    );
  }
}

function reportColumns({ out }: Context, { source, columns }: Backlog): void {
  const list = (names: string[]): string => names.map((name) => `"${oneLine(name)}"`).join(", ");
  const used = Object.entries(columns?.used ?? {}).map(([field, names]) => `${field} from ${list(names)}`);
  if (used.length > 0) out.notice(`Columns used${source ? ` (${source})` : ""}: ${used.join("; ")}.`);
  if (columns?.unused.length) {
    out.notice(
      `Columns with text that were left out: ${list(columns.unused)}. To use one, give --map FIELD=NAME.`,
    );
  }
}

function describeTask({ id, title, description, priority, closed, parent, blockers }: BacklogTask): string {
  const notes = [
    priority !== "none" && priority,
    closed && "done",
    parent && `part of ${parent}`,
    blockers && `blocked by ${blockers.join(", ")}`,
  ].filter(Boolean);
  const text =
    description.length > PREVIEW.characters ? `${description.slice(0, PREVIEW.characters)}…` : description;
  const heading = oneLine(`${id} ${title}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`);
  return `${heading}\n${indent(text)}`.trimEnd();
}

function preview({ out }: Context, { source, columns }: Backlog, tasks: Backlog["tasks"]): void {
  const first = tasks.slice(0, PREVIEW.tasks).map(({ fields, plain, scope, ...task }) => task);
  const which = first.length < tasks.length ? ` The first ${first.length}:` : "";
  out.result({ imported: 0, total: tasks.length, source, columns, tasks: first }, () =>
    [`Read ${plural(tasks.length, "task")}, and imported nothing.${which}`, ...first.map(describeTask)].join(
      "\n\n",
    ),
  );
}

async function addToBoard(context: Context, { tasks: all }: Backlog, tasks: BacklogTask[]): Promise<number> {
  const { out } = context;
  const project = await loadProject(context);
  const { imported } = await withBoard(context, project, (board) => {
    const run = (): ReturnType<typeof importBacklog> =>
      importBacklog(tasks, {
        ...clientOptions(context, project, board),
        signal: board.importTasks ? undefined : context.signal,
        historyFile: board.importTasks
          ? undefined
          : shareLog(ensureStateDirectory(project), `imports-${boardKey(project, board)}.jsonl`),
        onProgress: (done, total) => out.progress(`Importing ${done} of ${total}`),
      });
    // A board that takes all rows in one transaction needs no lock.
    return board.importTasks ? run() : withLock(context, { project, board, roles: ["import"] }, run);
  });
  const skipped = all.length - imported;
  const why = tasks.length < all.length ? "closed or already on the board" : "already on the board";
  out.result({ imported, skipped }, () =>
    skipped === 0
      ? `Imported ${plural(imported, "task")}.`
      : `Imported ${plural(imported, "task")}, and skipped ${plural(skipped, "row")}: ${why}.`,
  );
  return imported;
}

export async function importFile(context: Context, file: string, flags: ImportFlags): Promise<void> {
  const backlog = await readBacklog(file === "-" ? context.stdin : resolve(context.cwd, file), {
    map: flags.map,
    encoding: flags.encoding,
  });
  const tasks = backlog.tasks.filter(({ closed }) => !(closed && flags.openOnly));
  if (flags.dryRun) preview(context, backlog, tasks);
  const hasNewTasks = flags.dryRun || (await addToBoard(context, backlog, tasks)) > 0;
  reportColumns(context, backlog);
  for (const warning of backlog.warnings) context.out.warn(warning);
  if (hasNewTasks) warnOfOddRows(context, tasks);
}
