import { boardClient } from "@joan-agents/core";
import type { Context } from "../../context.js";
import { handleOf } from "../../output/names.js";
import { style } from "../../output/style.js";
import { oneLine } from "../../output/text.js";
import { withBoard } from "../../wiring/board.js";
import { clientOptions, planCacheOf, withClient, withRepositoryClient } from "../../wiring/client.js";
import { loadProject } from "../../wiring/project.js";

export async function next(context: Context): Promise<void> {
  await withRepositoryClient(context, async (client, { config }) => {
    const { task, reasons } = await client.findNext();
    if (task) {
      const title = style.bold(oneLine(`${task.key} ${task.title}`));
      return context.out.result(
        task,
        () => `${title}\nIts brief: joan-agents task brief ${handleOf(task, config)}`,
      );
    }
    const why = [
      "Nothing to build:",
      ...reasons.map((reason) => `- ${oneLine(reason)}`),
      "`joan-agents status` shows what waits, and `joan-agents run` hands over approved plans.",
    ].join("\n");
    context.out.result(null, () => why);
    // Scripts expect `null` on stdout, so with --json the reasons go to stderr.
    if (context.flags.json) context.out.notice(why);
  });
}

export async function brief(context: Context, id: string): Promise<void> {
  const project = await loadProject(context);
  const { openCheckout } = await import("../../wiring/codebase.js");
  const repository = await openCheckout(context, project);
  const { readGuidance } = await import("../../wiring/agents.js");
  const builderGuidance = await readGuidance(project, "architect");
  const cache = planCacheOf(project);
  const result = await withBoard(context, project, (board) =>
    boardClient({ ...clientOptions(context, project, board), repository, builderGuidance, cache }).brief(id),
  );
  context.out.result(result, () => result.markdown);
}

export async function tick(context: Context, id: string, subtasks: string[]): Promise<void> {
  const result = await withClient(context, (client) => client.tick(id, subtasks));
  const done = result.changed
    ? `Ticked ${result.subtask}.`
    : `${result.subtask} ${subtasks.length > 1 ? "were" : "was"} ticked already.`;
  const rest =
    result.left.length > 0
      ? `Left: ${result.left.join(", ")}.`
      : "None is left: `joan-agents verify` checks the branch.";
  context.out.result(result, () => `${done} ${rest}`);
}
