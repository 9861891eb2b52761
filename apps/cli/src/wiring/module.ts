import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError } from "@joan-agents/core";
import { messageOf } from "@joan-agents/core/internal";
import { moduleResolve } from "import-meta-resolve";

/** A path is relative to the config, and a package is looked up from there, wherever the CLI is installed. */
function locateModule(name: string, directory: string): URL {
  const path = resolve(directory, name);
  const isPath = /^[./\\]|^[a-z]:[/\\]/i.test(name) || (/\.[cm]?[jt]s$/.test(name) && existsSync(path));
  const parent = pathToFileURL(join(directory, "config"));
  return moduleResolve(isPath ? pathToFileURL(path).href : name, parent, new Set(["node", "import"]));
}

function defaultExport(value: unknown): unknown {
  return typeof value === "object" && value !== null && "default" in value ? value.default : undefined;
}

/** The default export of the module that the config names under `key`. */
export async function importDefault(key: string, name: string, directory: string): Promise<unknown> {
  const refuse = (why: string, cause: unknown): InputError =>
    new InputError(`"${key}" is ${name}, which ${why}`, { cause });
  let url: URL;
  try {
    url = locateModule(name, directory);
  } catch (cause) {
    throw refuse(`was not found from ${directory}. Give a file's path, or install the package there.`, cause);
  }
  const loaded: unknown = await import(url.href).catch((cause: unknown) => {
    const advice = /\.[cm]?ts$/.test(url.pathname) ? " Compile TypeScript to JavaScript first." : "";
    throw refuse(`failed to load: ${messageOf(cause)}${advice}`, cause);
  });
  // CommonJS that was compiled from `export default` has it one level down.
  const exported = defaultExport(loaded);
  return defaultExport(exported) ?? exported;
}
