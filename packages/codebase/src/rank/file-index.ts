import { readFileSync, type Stats } from "node:fs";
import { type Entry, statsOf } from "../fence/fence.js";
import { type FileKind, fileKind } from "../file-kind.js";
import { pacer } from "../pacing.js";
import { asUtf8, isBinary, MAX_SEARCHED_BYTES } from "../text-file.js";
import { type IndexStore, indexStore, type StoredFile } from "./index-store.js";
import { type Sections, scan } from "./scan.js";

/** A text file that can be ranked. */
export interface IndexedFile {
  path: string;
  kind: FileKind;
  sections: Sections;
}

export interface FileIndex {
  /** Scans the files that have changed. Calls must not overlap. */
  refresh(entries: readonly Entry[]): Promise<IndexedFile[]>;
}

/** A large file that is neither code nor documentation is data, and only its path is worth matching. */
const MAX_DATA_BYTES = 64 * 1024;
const BINARY_NAME = /\.(?:png|jpe?g|gif|ico|webp|pdf|zip|gz|jar|class|so|dll|exe|pyc|mo|woff2?|ttf|mp[34])$/i;
const NO_BYTES = Buffer.alloc(0);
/** The stamp of a file that must be scanned again. */
const UNSETTLED = -1;

export function openIndex(root: string, cacheDirectory: string | false | undefined): FileIndex {
  let store: IndexStore | undefined;
  let known: Map<string, StoredFile> | undefined;

  return {
    async refresh(entries) {
      if (!known) {
        store = cacheDirectory === false ? undefined : indexStore(root, cacheDirectory);
        known = store?.load() ?? new Map<string, StoredFile>();
      }
      const current = new Map<string, StoredFile>();
      const files: IndexedFile[] = [];
      const pace = pacer();
      let scanned = 0;
      for (const { path, isLink } of entries) {
        if (isLink || BINARY_NAME.test(path)) continue;
        const stats = statsOf(`${root}/${path}`);
        if (!stats?.isFile()) continue;
        const kind = fileKind(path);
        let stored = known.get(path);
        if (stored?.stamp !== stampOf(stats)) {
          const stamp = hasSettled(stats) ? stampOf(stats) : UNSETTLED;
          stored = { stamp, sections: scanFile(root, path, kind, stats.size) };
          scanned++;
        }
        current.set(path, stored);
        if (stored.sections.length > 0) files.push({ path, kind, sections: stored.sections });
        if (pace.due()) await pace.pause();
      }
      const changed = scanned > 0 || current.size !== known.size;
      known = current;
      if (changed) await store?.save(current);
      return files;
    },
  };
}

/** Every write moves a file's change time, which unlike its modification time cannot be set back. */
function stampOf({ ctimeMs, mtimeMs, size, ino }: Stats): number {
  return ctimeMs + Math.abs(mtimeMs % 86_400_000) * 1009 + size * 1_000_003 + (ino % 1_000_003) * 10_007;
}

/** A file that was written within the last tick of the file system's clock can change again unnoticed. */
function hasSettled({ ctimeMs }: Stats): boolean {
  const tickMs = ctimeMs % 10 === 0 ? 2000 : 20;
  return Math.abs(Date.now() - ctimeMs) > tickMs;
}

/** Empty for a file that cannot be ranked at all. */
function scanFile(root: string, path: string, kind: FileKind, size: number): Sections {
  if (kind === "generated" || size > (kind === "other" ? MAX_DATA_BYTES : MAX_SEARCHED_BYTES)) {
    return scan(path, NO_BYTES);
  }
  const bytes = readSource(root, path);
  return bytes ? scan(path, bytes) : new Int32Array(0);
}

/** A file's text as UTF-8. `undefined` when it is binary, unreadable or gone. */
export function readSource(root: string, path: string): Buffer | undefined {
  try {
    const bytes = readFileSync(`${root}/${path}`);
    return isBinary(bytes) ? undefined : asUtf8(bytes);
  } catch {
    return undefined;
  }
}
