import type { Connection } from "../board/connection.js";
import { inspectIfPresent } from "../board/inspect.js";
import { mapTasks } from "../board/open-tasks.js";
import { byRank, rankOf } from "../board/rank.js";
import { statusOf } from "../client/views.js";
import type { Task } from "../contracts/task.js";
import { checklistOf } from "../plan/description-block.js";
import { openBlockers } from "../related/links.js";
import { decideByTagsAlone } from "../workflow/decide.js";

const hasWorkLeft = ({ description }: Task): boolean =>
  checklistOf(description)?.items.some(({ ticked }) => !ticked) ?? false;

/** Threads and links are read only until a task is found that can start. */
export async function nextTask(connection: Connection): Promise<Task | undefined> {
  const { layout, workflow } = connection;
  const columns = [await layout.column(workflow.columns.development)];
  const listed = await mapTasks(connection, { columns }, (task) =>
    decideByTagsAlone(task, workflow) || !hasWorkLeft(task) ? [] : [{ task, rank: rankOf(task, connection) }],
  );
  for (const { task } of listed.flat().sort(byRank)) {
    const inspection = await inspectIfPresent(connection, task);
    if (!inspection) continue;
    const { task: next, state } = statusOf(task, inspection.step);
    if (state === "handed-over" && (await openBlockers(connection, inspection.state)).length === 0)
      return next;
  }
  return undefined;
}
