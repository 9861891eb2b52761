import type { Board, BoardContext, BoardDefinition } from "@joan-agents/core";
import { InputError } from "@joan-agents/core";
import { workflowOptions } from "@joan-agents/core/config";
import type { Context } from "../context.js";
import { BOARDS } from "./boards.js";
import type { Project } from "./project.js";
import { ensureStateDirectory, prepareLocalBoard } from "./state.js";

/** Loads only the adapter that the config names. */
export async function loadDefinition({
  config,
  directory,
  codeDirectory = directory,
  configPath,
}: Project): Promise<BoardDefinition> {
  const { type = "", module } = config.board;
  if (module !== undefined) return (await import("./board-module.js")).loadBoardModule(module, codeDirectory);
  const load = Object.hasOwn(BOARDS, type) && BOARDS[type];
  if (load) return (await load()).default;
  const types = Object.keys(BOARDS).map((name) => `"${name}"`);
  throw new InputError(`${configPath}: "board.type" must be one of ${types.join(", ")}.`);
}

/** Loads every built-in adapter, each with its type. */
export function builtInBoards(): Promise<[string, BoardDefinition][]> {
  return Promise.all(Object.entries(BOARDS).map(async ([type, load]) => [type, (await load()).default]));
}

/** Such as `the Linear team ENG`. */
export async function boardName(project: Project): Promise<string> {
  const { about } = await loadDefinition(project);
  const { board } = project.config;
  return about?.name?.(board, project.config) ?? `the board ${about?.label ?? board.module}`;
}

/** Whether the board is kept on this machine, and so is not a team's real tracker. */
export async function isLocalBoard(project: Project): Promise<boolean> {
  return (await loadDefinition(project)).about?.local ?? false;
}

/** The config's `board` entry as its adapter sees it. */
export function boardOptions({ config }: Project): Record<string, unknown> {
  const { type, module: _module, ...options } = config.board;
  // A config from Joan's prompt-based agents has the API's address in `settings`.
  const { apiUrl } = config.settings;
  return type === "joan" && apiUrl ? { apiUrl, ...options } : options;
}

export function boardContext({ env, out }: Context, project: Project): BoardContext {
  const { config, directory, codeDirectory = directory, stateDirectory } = project;
  const { columns, tags, onlyTag } = workflowOptions(config);
  return {
    env,
    // The Joan board starts the command that it finds there, in `.mcp.json`.
    directory: config.board.type === "joan" ? codeDirectory : directory,
    stateDirectory,
    projectId: config.projectId || undefined,
    columns,
    tags: [...Object.values(tags), ...(onlyTag ? [onlyTag] : [])],
    warn: out.warn,
  };
}

async function openBoard(context: Context, project: Project): Promise<Board> {
  const definition = await loadDefinition(project);
  const checked = await definition.options["~standard"].validate(boardOptions(project));
  if (checked.issues) {
    const problems = checked.issues.map(({ path = [], message }) => {
      const keys = path.map((part) => String(typeof part === "object" ? part.key : part));
      return `"${["board", ...keys].join(".")}": ${message}`;
    });
    throw new InputError(`${project.configPath}: ${problems.join("\n  ")}`);
  }
  if (definition.about?.local) ensureStateDirectory(project);
  const given = boardContext(context, project);
  if (project.config.board.type === "sqlite") given.directory = prepareLocalBoard(project, context.out.warn);
  return definition.create(checked.value, given);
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
