// Loading the config's schema takes as long as a ranking does. So `locate` remembers what a sound config said about
// the code, for as long as its bytes and this program's version stay the same.
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { version } from "../../package.json";
import type { Context } from "../context.js";
import { type CodeSettings, indexDirectory } from "./codebase.js";

const FILE = "settings.json";
const MOST_BYTES = 64 * 1024;

function nearestConfig(folder: string): string | undefined {
  const path = join(folder, ".joan-agents.json");
  if (existsSync(path)) return path;
  return dirname(folder) === folder ? undefined : nearestConfig(dirname(folder));
}

/** `undefined` for anything but a small, regular file. */
function smallFile(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MOST_BYTES ? readFileSync(path, "latin1") : undefined;
  } catch {
    return undefined;
  }
}

function recall(configPath: string, text: string): CodeSettings | undefined {
  const directory = dirname(configPath);
  const stateDirectory = join(directory, ".joan-agents");
  try {
    const known = JSON.parse(readFileSync(join(stateDirectory, "index", FILE), "utf8"));
    const { root, exclude } = known.codebase;
    const isCurrent = known.version === version && known.text === text;
    if (!isCurrent || ![root, ...exclude.values()].every((each) => typeof each === "string"))
      return undefined;
    return { config: { codebase: { root, exclude } }, configPath, directory, stateDirectory };
  } catch {
    return undefined;
  }
}

function remember(settings: CodeSettings, text: string): void {
  const folder = indexDirectory(settings);
  if (!folder) return;
  try {
    mkdirSync(folder, { recursive: true });
    const file = join(folder, FILE);
    // Never through a link, which a cloned repository could have put here.
    rmSync(file, { force: true });
    writeFileSync(file, JSON.stringify({ version, text, codebase: settings.config.codebase }), {
      flag: "wx",
      mode: 0o600,
    });
  } catch {
    // The next run reads the config again.
  }
}

/** What `--config`, or else the config at or above `folder`, says about the code. `undefined` when there is none. */
export async function loadCodeSettings(context: Context, folder: string): Promise<CodeSettings | undefined> {
  const { cwd, flags, out } = context;
  const configPath = flags.config === undefined ? nearestConfig(folder) : resolve(cwd, flags.config);
  if (configPath === undefined) return undefined;
  const text = smallFile(configPath);
  const known = text && recall(configPath, text);
  if (known) return known;

  const { loadProject } = await import("./project.js");
  let warned = false;
  const warn = (message: string): void => {
    warned = true;
    out.warn(message);
  };
  const project = await loadProject({
    ...context,
    flags: { ...flags, config: configPath },
    out: { ...out, warn },
  });
  if (text && !warned && smallFile(configPath) === text) remember(project, text);
  return project;
}
