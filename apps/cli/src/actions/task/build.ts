import { boardClient } from "@joan-agents/core";
import type { Context } from "../../context.js";
import { handleOf } from "../../output/names.js";
import { style } from "../../output/style.js";
import { oneLine } from "../../output/text.js";
import { withBoard } from "../../wiring/board.js";
import { clientOptions, withClient } from "../../wiring/client.js";
import { loadProject } from "../../wiring/project.js";

export async function next(context: Context): Promise<void> {
  await withClient(context, async (client, { config }) => {
    const task = await client.next();
    context.out.result(task ?? null, () =>
      task
        ? `${style.bold(oneLine(`${task.key} ${task.title}`))}\n` +
          `Its brief: joan-agents task brief ${handleOf(task, config)}`
        : "Nothing to build: no handed-over task has sub-tasks left and no open blocker.\n" +
          "`joan-agents status` shows what waits, and `joan-agents run` hands over approved plans.",
    );
  });
}

export async function brief(context: Context, id: string): Promise<void> {
  const project = await loadProject(context);
  const { openCheckout } = await import("../../wiring/codebase.js");
  const repository = await openCheckout(context, project);
  const { readGuidance } = await import("../../wiring/agents.js");
  const builderGuidance = await readGuidance(project, "architect");
  const result = await withBoard(context, project, (board) =>
    boardClient({ ...clientOptions(context, project, board), repository, builderGuidance }).brief(id),
  );
  context.out.result(result, () => result.markdown);
}

export async function tick(context: Context, id: string, subtask: string): Promise<void> {
  const result = await withClient(context, (client) => client.tick(id, subtask));
  const done = result.changed ? `Ticked ${result.subtask}.` : `${result.subtask} was ticked already.`;
  const rest =
    result.left.length > 0
      ? `Left: ${result.left.join(", ")}.`
      : "None is left: `joan-agents verify` checks the branch.";
  context.out.result(result, () => `${done} ${rest}`);
}
