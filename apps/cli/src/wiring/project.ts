import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
// Not from core's main entry, which `locate` would then have to load.
import {
  CONFIG_FILE,
  type Config,
  findConfig,
  InputError,
  parseConfig,
  readConfig,
} from "@joan-agents/core/config";
import type { Context } from "../context.js";

/** A config and its place on disk. */
export interface Project {
  config: Config;
  /** Absent when there is no config file, and `config` holds only defaults and the local board. */
  configPath?: string;
  /** What the config's paths are relative to. */
  directory: string;
  /** Where local files go. It need not exist yet: `ensureStateDirectory` makes it. */
  stateDirectory: string;
}

export function projectAt(directory: string, config: Config, configPath?: string): Project {
  return { config, configPath, directory, stateDirectory: join(directory, ".joan-agents") };
}

/** The project that `--config` names, or else the nearest one at or above `folder`. */
export async function findProject({ cwd, flags, out }: Context, folder = cwd): Promise<Project | undefined> {
  const path = flags.config === undefined ? await findConfig(folder) : resolve(cwd, flags.config);
  if (path === undefined) return undefined;
  if (!existsSync(path)) {
    throw new InputError(
      `There is no config at ${path}. Check --config, or run \`joan-agents init\` with it.`,
    );
  }
  const { config, warnings } = await readConfig(path);
  for (const warning of warnings) out.warn(warning);
  return projectAt(dirname(path), config, path);
}

/** For a command that needs no config: the project if there is one, and defaults otherwise. */
export async function loadProjectOrDefaults(context: Context): Promise<Project> {
  const project = await findProject(context);
  return project ?? projectAt(context.cwd, parseConfig('{ "board": { "type": "sqlite" } }').config);
}

/** For a command that needs a config. */
export async function loadProject(context: Context): Promise<Project> {
  const project = await findProject(context);
  if (project) return project;
  throw new InputError(
    `No ${CONFIG_FILE} in ${context.cwd} or above it. Run \`joan-agents init\` to make one, or name one with --config.`,
  );
}
