import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { CONFIG_FILE } from "@joan-agents/core/config";
import type { Context } from "../../context.js";
import { SAMPLE_REPOSITORY } from "./sample-repository.js";

/** The flags that choose the demo's model. */
export interface ModelFlags {
  llm: string;
  model?: string;
}

export const BUDGET_USD = 5;

function configFor({ llm, model }: ModelFlags): object {
  return {
    projectName: "Ledgerly (demo)",
    board: { type: "sqlite" },
    llm: { provider: llm },
    settings: { model },
    budget: { perDayUsd: BUDGET_USD },
  };
}

export async function writeFiles(folder: string, files: Record<string, string>): Promise<void> {
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
}

/**
 * Runs `use` in a temporary project, which is removed afterwards. Its context has neither the user's config nor their
 * queue, so the demo cannot touch a real board. It gets the user's keys only when they have asked for a model.
 */
export async function inSampleProject(
  context: Context,
  flags: ModelFlags,
  use: (sample: Context) => Promise<void>,
): Promise<void> {
  const { JOAN_AGENTS_TOKEN } = context.env;
  const env = flags.llm === "none" ? { JOAN_AGENTS_TOKEN } : { ...context.env, REDIS_URL: undefined };
  const folder = await mkdtemp(join(context.env.TMPDIR || tmpdir(), "joan-agents-demo-"));
  try {
    await writeFiles(folder, { ...SAMPLE_REPOSITORY, [CONFIG_FILE]: JSON.stringify(configFor(flags)) });
    await use(
      Object.create(context, {
        cwd: { value: folder },
        env: { value: env },
        flags: { value: { ...context.flags, config: undefined } },
      }),
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
