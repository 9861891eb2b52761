import { promises as fs, type Stats } from "node:fs";
import { dirname, join } from "node:path";

export const DRAFT_PREFIX = ".joan-agents-draft-";

/**
 * Writes a draft beside `file`, and has `commit` put it in place. Whatever fails, no draft is left and `file` is
 * never half written.
 */
export async function writeThroughDraft(
  file: string,
  parts: readonly Uint8Array[],
  options: { like?: Pick<Stats, "mode" | "uid" | "gid">; mode?: number; durable: boolean },
  commit: (draft: string) => Promise<void>,
): Promise<void> {
  const draft = join(dirname(file), `${DRAFT_PREFIX}${process.pid}-${Math.random().toString(36).slice(2)}`);
  const { like } = options;
  const handle = await fs.open(draft, "wx", like ? 0o600 : options.mode);
  try {
    try {
      for (const part of parts) await handle.writeFile(part);
      if (like) {
        // Only a privileged process may give a file away.
        await handle.chown(like.uid, like.gid).catch(() => undefined);
        await handle.chmod(like.mode & 0o7777);
      }
      if (options.durable) await handle.sync();
    } finally {
      await handle.close();
    }
    await commit(draft);
  } finally {
    await fs.rm(draft, { force: true });
  }
}
