import type { Board, BoardContext, BoardDefinition } from "@joan-agents/core";
import { InputError } from "@joan-agents/core";
import { type Config, workflowOptions } from "@joan-agents/core/config";
import type { Context } from "../context.js";
import type { Project } from "./project.js";
import { ensureStateDirectory } from "./state.js";

const BUILT_IN: Record<NonNullable<Config["board"]["type"]>, () => Promise<object>> = {
  sqlite: () => import("@joan-agents/board-sqlite"),
  joan: () => import("@joan-agents/board-joan"),
  linear: () => import("@joan-agents/board-linear"),
  github: () => import("@joan-agents/board-github"),
};

/** Loads only the adapter that the config names. */
export async function loadDefinition({ config, directory }: Project): Promise<BoardDefinition> {
  const { type = "joan", module } = config.board;
  if (module === undefined) return ((await BUILT_IN[type]()) as { default: BoardDefinition }).default;
  const { loadBoardModule } = await import("./board-module.js");
  return loadBoardModule(module, directory);
}

/** The config's `board` entry as its adapter sees it. */
export function boardOptions({ config }: Project): Record<string, unknown> {
  const { type, module: _module, ...options } = config.board;
  const { apiUrl } = config.settings;
  return type === "joan" && apiUrl ? { apiUrl, ...options } : options;
}

export function boardContext({ env, out }: Context, project: Project): BoardContext {
  const { config, directory, stateDirectory } = project;
  const { columns } = workflowOptions(config);
  return {
    env,
    directory,
    stateDirectory,
    projectId: config.projectId || undefined,
    columns,
    warn: out.warn,
  };
}

async function openBoard(context: Context, project: Project): Promise<Board> {
  const definition = await loadDefinition(project);
  const checked = await definition.options["~standard"].validate(boardOptions(project));
  if (checked.issues) {
    const faults = checked.issues.map(({ path = [], message }) => {
      const keys = path.map((part) => String(typeof part === "object" ? part.key : part));
      return `"${["board", ...keys].join(".")}": ${message}`;
    });
    throw new InputError(`${project.configPath}: ${faults.join("\n  ")}`);
  }
  if (project.config.board.type === "sqlite") ensureStateDirectory(project);
  return definition.create(checked.value, boardContext(context, project));
}

/** Opens the project's board for `use`, and closes it afterwards. */
export async function withBoard<T>(
  context: Context,
  project: Project,
  use: (board: Board) => Promise<T>,
): Promise<T> {
  const board = await openBoard(context, project);
  try {
    return await use(board);
  } finally {
    await board.close?.();
  }
}
