import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { CONFIG_FILE } from "@joan-agents/core/config";
import type { Context } from "../../context.js";
import { SAMPLE_REPOSITORY } from "./sample-repository.js";

const CONFIG = { projectName: "Ledgerly (demo)", board: { type: "sqlite" }, llm: { provider: "none" } };

export async function writeFiles(folder: string, files: Record<string, string>): Promise<void> {
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
}

/**
 * Runs `use` in a temporary project, which is removed afterwards. Its context has none of the user's config, keys or
 * queue, so the demo can neither spend money nor touch a real board.
 */
export async function inSampleProject(
  context: Context,
  use: (sample: Context) => Promise<void>,
): Promise<void> {
  const folder = await mkdtemp(join(context.env.TMPDIR || tmpdir(), "joan-agents-demo-"));
  try {
    await writeFiles(folder, { ...SAMPLE_REPOSITORY, [CONFIG_FILE]: JSON.stringify(CONFIG) });
    await use(
      Object.create(context, {
        cwd: { value: folder },
        env: { value: { JOAN_AGENTS_TOKEN: context.env.JOAN_AGENTS_TOKEN } },
        flags: { value: { ...context.flags, config: undefined } },
      }),
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
