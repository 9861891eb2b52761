import { type FSWatcher, watch } from "node:fs";
import { basename, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Entry, Fence } from "./fence/fence.js";
import { IgnoreRules } from "./fence/ignore-rules.js";
import { coalesced } from "./pacing.js";

/** The visible files at one moment. The same object is given out for as long as none of them changes. */
export interface Snapshot {
  entries: readonly Entry[];
  paths: readonly string[];
}

/** A smaller tree is quick to walk for every call, which depends on no notification. */
const MIN_WATCHED_FILES = 2000;
/** Network and shared-folder mounts may report no change at all, so a snapshot is never older than this. */
const MAX_AGE_MS = 60_000;
/** Linux watches one folder at a time. Node's recursive mode there would also watch every hidden folder and file. */
const WATCHES_RECURSIVELY = process.platform !== "linux";

/** Notices the first change to a visible file, and then stops. It never keeps the process alive. */
class ChangeWatch {
  changed = false;
  private readonly watchers: FSWatcher[] = [];
  private readonly outerRules: string;
  private readonly expiry = setTimeout(() => this.stop(), MAX_AGE_MS).unref();

  constructor(private readonly fence: Fence) {
    this.outerRules = IgnoreRules.above(fence.root).source;
  }

  add(folder: string): void {
    if (this.changed || (WATCHES_RECURSIVELY && folder !== "")) return;
    const options = { persistent: false, recursive: WATCHES_RECURSIVELY };
    try {
      const watcher = watch(join(this.fence.root, folder), options, (_, name) => {
        if (!name || basename(name) === ".gitignore" || this.fence.tryAdmit(folder + name)) this.stop();
      });
      this.watchers.push(watcher.on("error", () => this.stop()));
    } catch (error) {
      // A folder that cannot be read is not listed either. Otherwise the system is out of watches.
      if ((error as NodeJS.ErrnoException).code !== "EACCES") this.stop();
    }
  }

  async isQuiet(): Promise<boolean> {
    // Two turns of the event loop include one poll, which delivers the notifications that are already queued.
    await setImmediate();
    await setImmediate();
    return !this.changed && this.outerRules === IgnoreRules.above(this.fence.root).source;
  }

  stop(): void {
    this.changed = true;
    clearTimeout(this.expiry);
    for (const watcher of this.watchers.splice(0)) watcher.close();
  }
}

/** Walks the tree on demand. A large tree that is asked for twice is watched, and walked again only after a change. */
export function snapshots(fence: Fence): { current(): Promise<Snapshot>; invalidate(): void } {
  let last: Snapshot | undefined;
  let changes: ChangeWatch | undefined;
  return {
    current: coalesced(async () => {
      if (last && (await changes?.isQuiet())) return last;
      changes?.stop();
      changes = last && last.paths.length >= MIN_WATCHED_FILES ? new ChangeWatch(fence) : undefined;
      const entries = await fence.walk((folder) => changes?.add(folder));
      last = { entries, paths: entries.map(({ path }) => path) };
      return last;
    }),
    invalidate: () => changes?.stop(),
  };
}
