import { type BoardClient, sameName, type Task } from "@joan-agents/core";
import { type Config, workflowOptions } from "@joan-agents/core/config";
import { oneLine, plural } from "../output/text.js";

const MOST_NAMED = 5;

/** Whether agents, these or Joan's, have begun on a task and not yet handed it over. */
export function isInFlight({ column, tags }: Task, config: Config): boolean {
  const workflow = workflowOptions(config);
  const { needsClarification, ready, planPendingApproval } = workflow.tags;
  return (
    sameName(column, workflow.columns.analyse) &&
    tags.some((tag) => [needsClarification, ready, planPendingApproval].some((name) => sameName(name, tag)))
  );
}

/** Names the work in flight that `onlyTag` hides from the agents, which would otherwise stop without a word. */
export async function findWorkLeftOut(
  client: BoardClient,
  config: Config,
): Promise<{ message: string; remedy: string } | undefined> {
  const { onlyTag, columns } = workflowOptions(config);
  if (!onlyTag) return undefined;
  const keys = (await client.list({ column: columns.analyse }))
    .filter((task) => isInFlight(task, config) && !task.tags.some((tag) => sameName(tag, onlyTag)))
    .map(({ key }) => oneLine(key));
  if (keys.length === 0) return undefined;
  const named = keys.slice(0, MOST_NAMED).join(", ") + (keys.length > MOST_NAMED ? ", …" : "");
  return {
    message: `The agents will not carry on with ${plural(keys.length, "task")} in flight without the tag ${onlyTag}: ${named}.`,
    remedy: 'Add that tag, or set "workflow.onlyTag" to null.',
  };
}
