// A config can name code to run, and addresses that receive keys. So `verify` takes it from the merge base, and
// never from the branch under review.
import { existsSync, realpathSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isTracked, type MergeBase, openMergeBase, scratchCheckout } from "@joan-agents/codebase";
import { checkoutOf } from "@joan-agents/codebase/checkout";
import {
  CONFIG_FILE,
  type Config,
  decodeText,
  InputError,
  parseConfig,
  readConfig,
} from "@joan-agents/core/config";
import { messageOf } from "@joan-agents/core/internal";
import type { Context } from "../context.js";
import { loadProject, openProject, type Project } from "./project.js";

interface ReviewFlags {
  base?: string;
  root?: string;
}

/** A folder and those above it, as far as the top of its checkout. */
function foldersUpTo(top: string, folder: string): string[] {
  return folder === top ? [top] : [folder, ...foldersUpTo(top, dirname(folder))];
}

/** A config that the branch adds is untrusted. It is used only if it can neither run code nor send a key elsewhere. */
async function addedConfig(path: string, cause: string): Promise<Config> {
  const { board, llm, settings, workflow } = (await readConfig(path)).config;
  const isLocal = JSON.stringify(board) === '{"type":"sqlite"}';
  const isPlainProvider = [undefined, "none", "anthropic", "openai"].includes(llm.provider);
  if (isLocal && isPlainProvider && !llm.module && !llm.baseUrl) {
    const defaults = parseConfig(JSON.stringify({ board, llm: { provider: llm.provider } })).config;
    return { ...defaults, settings, workflow };
  }
  throw new InputError(
    `${cause} verify does not use the config of the branch that it checks, because a config can run code and ` +
      `receive keys. Merge ${path} first, or read it and give --config a copy that git does not track.`,
  );
}

function parseBaseConfig(path: string, bytes: Buffer, { commit }: MergeBase): Config {
  try {
    return parseConfig(decodeText(bytes)).config;
  } catch (cause) {
    throw new InputError(`${path}, as it is at the merge base ${commit.slice(0, 10)}: ${messageOf(cause)}`, {
      cause,
    });
  }
}

/** The project, and the merge base if its config lies in the checkout under review. */
async function findBaseProject(context: Context, flags: ReviewFlags): Promise<[Project, MergeBase?]> {
  const named = context.flags.config && resolve(context.cwd, context.flags.config);
  const checkoutAt = (path: string) => (existsSync(path) ? checkoutOf(realpathSync(path)) : undefined);
  const start = named ? dirname(named) : context.cwd;
  const top = checkoutAt(start)?.top;
  const reviewsAnother =
    flags.root !== undefined && checkoutAt(resolve(context.cwd, flags.root))?.top !== top;
  if (top === undefined || reviewsAnother) return [await loadProject(context)];

  let cause = "The branch adds the config.";
  // `--base` may be a branch of another repository, which `codebase.root` leads to. Then the diff reports on it.
  const base = await openMergeBase(top, flags.base)
    .catch((error: unknown) => openMergeBase(top).catch(() => Promise.reject(error)))
    .catch((error: unknown) => {
      cause = messageOf(error);
      return undefined;
    });
  const folders = foldersUpTo(top, realpathSync(start));
  const paths = named
    ? [join(realpathSync(start), basename(named))]
    : folders.map((each) => join(each, CONFIG_FILE));
  let added: string | undefined;
  for (const path of paths) {
    const inCheckout = relative(top, path).replaceAll(sep, "/");
    const bytes = await base?.read(inCheckout);
    if (base && bytes) {
      const config = parseBaseConfig(path, bytes, base);
      const current = await readConfig(path).catch(() => undefined);
      if (!isDeepStrictEqual(current?.config, config))
        context.out.notice(
          `The branch changes ${inCheckout}. The merge base's version is used for this check.`,
        );
      return [openProject(context, config, path), base];
    }
    if (await isTracked(top, inCheckout)) added ??= path;
    else if (existsSync(path)) return [openProject(context, (await readConfig(path)).config, path), base];
  }
  return [added ? openProject(context, await addedConfig(added, cause), added) : await loadProject(context)];
}

/** Points the files that a config names at their versions in `baseDirectory`. An untracked file is the user's own. */
async function withBaseFiles(project: Project, baseDirectory: string): Promise<Project> {
  const { directory } = project;
  const config = structuredClone(project.config);
  const isOwn = async (name: string): Promise<boolean> => {
    const path = resolve(directory, name);
    if (!existsSync(path) || existsSync(resolve(baseDirectory, name))) return false;
    return !(await isTracked(directory, name)) && !(await isTracked(directory, realpathSync(path)));
  };
  for (const entry of [config.board, config.llm]) {
    if (entry.module && (await isOwn(entry.module))) entry.module = resolve(directory, entry.module);
  }
  const { architect } = config.agents;
  if (architect.guidance && !(await isOwn(architect.guidance)))
    architect.guidance = resolve(baseDirectory, architect.guidance);

  const folders = foldersUpTo(checkoutOf(directory)?.top ?? directory, directory);
  for (const path of [...folders.map((each) => join(each, "node_modules")), join(directory, ".mcp.json")]) {
    const name = relative(directory, path);
    if (!(await isOwn(name))) continue;
    symlinkSync(path, join(baseDirectory, name));
  }
  return { ...project, config, codeDirectory: baseDirectory };
}

/** Gives `use` the project as it was before the branch under review, so that the branch cannot configure its own check. */
export async function withBaseProject<T>(
  context: Context,
  flags: ReviewFlags,
  use: (project: Project) => Promise<T>,
): Promise<T> {
  const [project, base] = await findBaseProject(context, flags);
  const localBoard = ".joan-agents/board.db";
  // A checkout overwrites ignored files, so a branch could bring a board with a plan of its own making.
  if (project.config.board.type === "sqlite" && (await isTracked(project.directory, localBoard))) {
    throw new InputError(
      `Git tracks ${localBoard}, so the branch may have replaced the board. Run \`git rm --cached\` on it. If you ` +
        'keep the board in git on purpose, move it and set "board.path".',
    );
  }
  const { board, llm, agents } = project.config;
  // The Joan board may start the command in `.mcp.json`.
  const namesFiles = board.module || llm.module || agents.architect.guidance || board.type === "joan";
  if (!base || !namesFiles) return use(project);

  const checkout = await scratchCheckout(project.directory);
  try {
    await checkout.moveTo(base.commit);
    return await use(await withBaseFiles(project, checkout.root));
  } finally {
    await checkout.remove();
  }
}
