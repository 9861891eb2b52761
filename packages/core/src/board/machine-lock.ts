import { createHash } from "node:crypto";
import { mkdir, rm, stat, utimes } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

const RETRY_MS = 50;
/** A holder refreshes its lock often, so one of this age belongs to a process that was killed. */
const STALE_MS = 10_000;

/** False while another process holds the lock. */
async function tryLock(path: string): Promise<boolean> {
  try {
    await mkdir(path);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    const held = await stat(path).catch(() => undefined);
    if (held && Math.abs(Date.now() - held.mtimeMs) > STALE_MS)
      await rm(path, { recursive: true, force: true });
    return false;
  }
}

/**
 * Runs `use` while no other process of this user holds the lock of this name. Lock libraries install signal handlers,
 * which would change how the host program stops, so this is a plain directory.
 */
export async function withMachineLock<T>(
  name: string,
  signal: AbortSignal | undefined,
  use: () => Promise<T>,
): Promise<T> {
  const digest = createHash("sha256").update(`${process.getuid?.()} ${name}`).digest("hex");
  const path = join(tmpdir(), `joan-agents-${digest.slice(0, 32)}.lock`);
  while (!(await tryLock(path))) await setTimeout(RETRY_MS, undefined, { signal });
  const refresh = setInterval(
    () => utimes(path, new Date(), new Date()).catch(() => undefined),
    STALE_MS / 5,
  );
  try {
    return await use();
  } finally {
    clearInterval(refresh);
    await rm(path, { recursive: true, force: true });
  }
}
