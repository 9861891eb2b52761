import {
  type Board,
  boardClient,
  type ClientOptions,
  type ConnectionOptions,
  InputError,
  type WorkflowClient,
} from "@joan-agents/core";
import { workflowOptions } from "@joan-agents/core/config";
import type { Context } from "../context.js";
import { withBoard } from "./board.js";
import { loadProject, type Project } from "./project.js";
import { cacheOf } from "./runner.js";

/** The options for `boardClient`, from the config. Waits and warnings go to stderr. */
export function clientOptions({ out }: Context, project: Project, board: Board): ConnectionOptions {
  return {
    board,
    workflow: workflowOptions(project.config),
    onEvent: ({ type, message }) => (type === "warning" ? out.warn(message) : out.notice(message)),
  };
}

/** A command that only reads must work in a read-only folder too, and goes without a cache there. */
export function planCacheOf(project: Project): ClientOptions["cache"] {
  try {
    return cacheOf(project);
  } catch {
    return undefined;
  }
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

/** Like `withClient`, and the client asks git about branches. Without the code, it warns and goes on. */
export async function withRepositoryClient<T>(
  context: Context,
  use: (client: WorkflowClient, project: Project, board: Board) => Promise<T>,
): Promise<T> {
  const project = await loadProject(context);
  const { openCheckout } = await import("./codebase.js");
  const repository = await openCheckout(context, project).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    context.out.warn(`Cannot tell which branches are pushed or merged. ${error.message}`);
    return undefined;
  });
  return withBoard(context, project, (board) =>
    use(
      boardClient({ ...clientOptions(context, project, board), repository, cache: planCacheOf(project) }),
      project,
      board,
    ),
  );
}
