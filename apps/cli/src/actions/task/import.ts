import { join, resolve } from "node:path";
import { type BacklogTask, importBacklog, readBacklog } from "@joan-agents/core/backlog";
import type { Context } from "../../context.js";
import { plural } from "../../output/text.js";
import { withBoard } from "../../wiring/board.js";
import { boardKey } from "../../wiring/board-key.js";
import { clientOptions } from "../../wiring/client.js";
import { loadProject } from "../../wiring/project.js";
import { ensureStateDirectory } from "../../wiring/state.js";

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

export async function importFile(
  context: Context,
  file: string,
  flags: { openOnly?: boolean },
): Promise<void> {
  const { out } = context;
  const project = await loadProject(context);
  const backlog = await readBacklog(file === "-" ? process.stdin : resolve(context.cwd, file));
  for (const warning of backlog.warnings) out.warn(warning);
  const tasks = backlog.tasks.filter(({ closed }) => !(closed && flags.openOnly));

  const { imported } = await withBoard(context, project, (board) =>
    importBacklog(tasks, {
      ...clientOptions(context, project, board),
      signal: board.importTasks ? undefined : context.signal,
      historyFile: join(ensureStateDirectory(project), `imports-${boardKey(project, board)}.jsonl`),
      onProgress: (done, total) => out.progress(`Importing ${done} of ${total}`),
    }),
  );
  if (imported > 0) warnOfOddRows(context, tasks);
  const skipped = backlog.tasks.length - imported;
  const why = tasks.length < backlog.tasks.length ? "closed or already on the board" : "already on the board";
  out.result({ imported, skipped }, () =>
    skipped === 0
      ? `Imported ${plural(imported, "task")}.`
      : `Imported ${plural(imported, "task")}, and skipped ${plural(skipped, "row")}: ${why}.`,
  );
}
