import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import {
  CONFIG_FILE,
  editConfig,
  findConfig,
  parseConfig,
  readConfig,
  readConfigText,
} from "@joan-agents/core/config";
import writeFileAtomic from "write-file-atomic";
import type { Context } from "../../context.js";
import { type Project, projectAt } from "../../wiring/project.js";

export interface InitFlags {
  board?: string;
  module?: string;
  project?: string;
  team?: string;
  repo?: string;
  transport?: string;
  apiUrl?: string;
  option?: Record<string, string>;
  column?: Record<string, string>;
  llm?: string;
  yes?: boolean;
}

/** The config as `init` builds it up. Nothing reaches the disk before `save`. */
export interface Draft {
  readonly path: string;
  /** Whether a config that names a board was there before. */
  readonly hadBoard: boolean;
  project(): Project;
  set(key: string, value: unknown): void;
  save(): Promise<"created" | "updated" | "unchanged">;
}

export const SCHEMA_FILE = "config.schema.json";
const NEW_CONFIG = `{\n  "$schema": "./.joan-agents/${SCHEMA_FILE}"\n}\n`;

export async function openDraft({ cwd, flags, out }: Context): Promise<Draft> {
  const path = resolve(cwd, flags.config ?? CONFIG_FILE);
  const original = existsSync(path) ? await readConfigText(path) : "";
  const existing = original.trim() === "" ? undefined : await readConfig(path);
  for (const warning of existing?.warnings ?? []) out.warn(warning);
  const above = existing || flags.config ? undefined : await findConfig(dirname(cwd));
  if (above && above !== path)
    out.warn(`In this folder and below, the new config takes the place of ${above}.`);

  let text = existing ? original : NEW_CONFIG;
  const namesBoard = editConfig(text, "board", undefined) !== text;
  return {
    path,
    hadBoard: namesBoard || Boolean(existing?.config.projectId),
    project: () => projectAt(dirname(path), parseConfig(text).config, path),
    set(key, value) {
      text = editConfig(text, key, value);
    },
    async save() {
      if (text === original) return "unchanged";
      await mkdir(dirname(path), { recursive: true });
      // A full disk must not leave half a config.
      await writeFileAtomic(path, text);
      return existing ? "updated" : "created";
    },
  };
}
