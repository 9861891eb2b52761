import type { Stats } from "node:fs";
import { type Entry, statsOf } from "../fence/fence.js";
import { type FileKind, fileKind } from "../file-kind.js";
import { pacer } from "../pacing.js";
import { MAX_SEARCHED_BYTES } from "../text-file.js";
import { type IndexedFile, type IndexStore, indexStore } from "./index-store.js";
import { scanAll } from "./scan-all.js";

export interface FileIndex {
  /** Scans the listed files that have changed, and returns those that can be ranked. Calls must not overlap. */
  refresh(list: () => Promise<readonly Entry[]>): Promise<IndexedFile[]>;
}

interface Changed {
  file: IndexedFile;
  size: number;
}

/** A large file that is neither code nor documentation is data, and only its path is worth matching. */
const MAX_DATA_BYTES = 64 * 1024;
const BINARY_NAME = /\.(?:png|jpe?g|gif|ico|webp|pdf|zip|gz|jar|class|so|dll|exe|pyc|mo|woff2?|ttf|mp[34])$/i;
const NO_TERMS = new Int32Array(0);
/** The stamp of a file that must be scanned again. */
const UNSETTLED = -1;

export function openIndex(root: string, cacheDirectory: string | false | undefined): FileIndex {
  let store: IndexStore | undefined;
  let known: Map<string, IndexedFile> | undefined;

  return {
    async refresh(list) {
      if (!known && cacheDirectory !== false) store = indexStore(root, cacheDirectory);
      const [saved = new Map<string, IndexedFile>(), entries] = await Promise.all([
        known ?? store?.load(),
        list(),
      ]);
      const files: IndexedFile[] = [];
      const changed: Changed[] = [];
      const pace = pacer();
      for (const { path, isLink } of entries) {
        if (isLink || BINARY_NAME.test(path)) continue;
        const stats = statsOf(`${root}/${path}`);
        if (!stats?.isFile()) continue;
        let file = saved.get(path);
        if (file?.stamp !== stampOf(stats)) {
          const stamp = hasSettled(stats) ? stampOf(stats) : UNSETTLED;
          file = { path, kind: fileKind(path), stamp, terms: NO_TERMS };
          changed.push({ file, size: stats.size });
        }
        files.push(file);
        if (pace.due()) await pace.pause();
      }
      if (changed.length > 0) await fillInTerms(root, changed);
      known = saved;
      if (changed.length > 0 || files.length !== saved.size) {
        known = new Map(files.map((file) => [file.path, file]));
        await store?.save(files);
      }
      return files.filter(({ terms }) => terms.length > 0);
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

function isMatchedByPathOnly(kind: FileKind, size: number): boolean {
  return kind === "generated" || size > (kind === "other" ? MAX_DATA_BYTES : MAX_SEARCHED_BYTES);
}

async function fillInTerms(root: string, changed: readonly Changed[]): Promise<void> {
  const orders = changed.map(({ file: { path, kind }, size }) => ({
    path,
    bytes: isMatchedByPathOnly(kind, size) ? 0 : size,
  }));
  const terms = await scanAll(root, orders);
  for (const [place, { file }] of changed.entries()) file.terms = terms[place] ?? NO_TERMS;
}
