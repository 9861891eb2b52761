import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { type Checkout, checkoutOf } from "@joan-agents/codebase/checkout";
// Not from core's main entry, which `locate` would then have to load.
import {
  CONFIG_FILE,
  type Config,
  findConfig,
  InputError,
  parseConfig,
  readConfig,
  registerSecret,
} from "@joan-agents/core/config";
import type { Context } from "../context.js";
import { credentialsIn } from "../output/secrets.js";

/** A config and its place on disk. */
export interface Project {
  config: Config;
  /** Absent when there is no config file, and `config` holds only defaults and the local board. */
  configPath?: string;
  /** What the config's paths are relative to. */
  directory: string;
  /** Where the config's modules and commands are loaded from, if not from `directory`. */
  codeDirectory?: string;
  /** Where local files go. It need not exist yet: `ensureStateDirectory` makes it. */
  stateDirectory: string;
}

export function projectAt(directory: string, config: Config, configPath?: string): Project {
  return { config, configPath, directory, stateDirectory: join(directory, ".joan-agents") };
}

/** A config that is not committed is missing from a linked worktree, so the main worktree's is used then. */
async function nearestConfig(folder: string): Promise<string | undefined> {
  const checkout = checkoutOf(folder);
  const nearest = await findConfig(folder);
  if (!checkout?.isLinked || !checkout.mainTop) return nearest;
  if (nearest && checkoutOf(dirname(nearest))?.top === checkout.top) return nearest;
  return (await findConfig(join(checkout.mainTop, relative(checkout.top, folder)))) ?? nearest;
}

/** In a linked worktree, commands work on that worktree, even when the config belongs to another. */
function withRootIn(checkout: Checkout | undefined, config: Config, directory: string): Config {
  const root = resolve(directory, config.codebase.root);
  if (!checkout?.isLinked || !existsSync(root)) return config;
  const configured = checkoutOf(realpathSync(root));
  if (configured?.gitFolder !== checkout.gitFolder) return config;
  const rootHere = join(checkout.top, relative(configured.top, realpathSync(root)));
  return { ...config, codebase: { ...config.codebase, root: relative(directory, rootHere) || "." } };
}

/** The project of a config that was read from `path`. From now on, the environment's credentials are masked. */
export function openProject(context: Context, config: Config, path?: string, folder = context.cwd): Project {
  for (const { value } of credentialsIn(context.env)) registerSecret(value);
  const directory = path ? dirname(path) : folder;
  return projectAt(directory, withRootIn(checkoutOf(folder), config, directory), path);
}

/** The project that `--config` names, or else the nearest one at or above `folder`. */
export async function findProject(context: Context, folder = context.cwd): Promise<Project | undefined> {
  const { cwd, flags } = context;
  const path = flags.config === undefined ? await nearestConfig(folder) : resolve(cwd, flags.config);
  if (path === undefined) return undefined;
  if (!existsSync(path)) {
    throw new InputError(
      `There is no config at ${path}. Check --config, or run \`joan-agents init\` with it.`,
    );
  }
  const { config, warnings } = await readConfig(path);
  for (const warning of warnings) context.out.warn(warning);
  return openProject(context, config, path, folder);
}

/** For a command that needs no config: the project if there is one, and defaults otherwise. */
export async function loadProjectOrDefaults(context: Context): Promise<Project> {
  const project = await findProject(context);
  return project ?? openProject(context, parseConfig('{ "board": { "type": "sqlite" } }').config);
}

/** For a command that needs a config. */
export async function loadProject(context: Context): Promise<Project> {
  const project = await findProject(context);
  if (project) return project;
  throw new InputError(
    `No ${CONFIG_FILE} in ${context.cwd} or above it. Run \`joan-agents init\` to make one, or name one with --config.`,
  );
}
