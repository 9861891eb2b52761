import { type Board, boardClient, type ConnectionOptions, type WorkflowClient } from "@joan-agents/core";
import { workflowOptions } from "@joan-agents/core/config";
import type { Context } from "../context.js";
import { withBoard } from "./board.js";
import { loadProject, type Project } from "./project.js";

/** The options for `boardClient`, from the config. Waits and warnings go to stderr. */
export function clientOptions({ out }: Context, project: Project, board: Board): ConnectionOptions {
  return {
    board,
    workflow: workflowOptions(project.config),
    onEvent: ({ type, message }) => (type === "warning" ? out.warn(message) : out.notice(message)),
  };
}

/** Opens the configured board for a command that acts for a person. It takes no lock. */
export async function withClient<T>(
  context: Context,
  use: (client: WorkflowClient, project: Project, board: Board) => Promise<T>,
): Promise<T> {
  const project = await loadProject(context);
  return withBoard(context, project, (board) =>
    use(boardClient(clientOptions(context, project, board)), project, board),
  );
}
