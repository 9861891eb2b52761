import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { InputError, messageOf } from "../errors.js";
import { decodeText } from "./decode.js";
import { type ParsedConfig, parseConfig } from "./parse.js";

/** The name of the config file. */
export const CONFIG_FILE = ".joan-agents.json";

const MAX_BYTES = 1024 * 1024;

function namingFile<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    if (!(cause instanceof InputError)) throw cause;
    throw new InputError(`${path}: ${cause.message.replaceAll("\n", "\n  ")}`, { cause });
  }
}

/** The nearest config file in `directory` or above it. */
export async function findConfig(directory: string): Promise<string | undefined> {
  for (let folder = resolve(directory); ; folder = dirname(folder)) {
    const path = join(folder, CONFIG_FILE);
    if (await stat(path).catch(() => undefined)) return path;
    if (folder === dirname(folder)) return undefined;
  }
}

/** The text of a config file. */
export async function readConfigText(path: string): Promise<string> {
  // `end` is inclusive, so this reads one byte past the limit and no more.
  const bytes = await buffer(createReadStream(path, { end: MAX_BYTES })).catch((cause: unknown) => {
    throw new InputError(`Cannot read the config ${path}: ${messageOf(cause)}`, { cause });
  });
  if (bytes.length > MAX_BYTES) throw new InputError(`${path} is larger than 1 MiB, the limit for a config.`);
  return namingFile(path, () => decodeText(bytes));
}

/** Reads and checks a config file. Errors and warnings name it. */
export async function readConfig(path: string): Promise<ParsedConfig> {
  const text = await readConfigText(path);
  const { config, warnings } = namingFile(path, () => parseConfig(text));
  return { config, warnings: warnings.map((warning) => `${path}: ${warning}`) };
}
