import type { Stats } from "node:fs";
import { type Entry, statsOf } from "../access/file-access.js";
import { type FileKind, fileKind } from "../file-kind.js";
import { pacer } from "../pacing.js";
import { MAX_SEARCHED_BYTES, readSource } from "../text-file.js";
import { Corpus } from "./corpus.js";
import { type IndexedFile, type IndexStore, indexStore } from "./index-store.js";
import { type FileTerms, scan } from "./scan.js";

export interface FileIndex {
  /** Scans the files that have changed. Calls must not overlap. */
  refresh(entries: readonly Entry[]): Promise<Corpus>;
}

/** A large file that is neither code nor documentation is data, and only its path is worth matching. */
const MAX_DATA_BYTES = 64 * 1024;
const BINARY_NAME = /\.(?:png|jpe?g|gif|ico|webp|pdf|zip|gz|jar|class|so|dll|exe|pyc|mo|woff2?|ttf|mp[34])$/i;
/** The stamp of a file that must be scanned again. */
const RESCAN = -1;

export function openIndex(root: string, cacheDirectory: string | false | undefined): FileIndex {
  let store: IndexStore | undefined;
  let known: Map<string, IndexedFile> | undefined;
  let corpus: Corpus | undefined;

  return {
    async refresh(entries) {
      if (!known && cacheDirectory !== false) store = indexStore(root, cacheDirectory);
      const saved = known ?? store?.load() ?? new Map<string, IndexedFile>();
      const files: IndexedFile[] = [];
      let changed = false;
      const pace = pacer();
      for (const { path, isLink } of entries) {
        if (isLink || BINARY_NAME.test(path)) continue;
        const stats = statsOf(`${root}/${path}`);
        if (!stats?.isFile()) continue;
        let file = saved.get(path);
        if (file?.stamp !== stampOf(stats)) {
          const stamp = hasSettled(stats) ? stampOf(stats) : RESCAN;
          const kind = fileKind(path);
          file = { path, kind, stamp, terms: termsOf(root, path, kind, stats.size) };
          changed = true;
        }
        files.push(file);
        if (pace.due()) await pace.pause();
      }
      known = saved;
      if (changed || files.length !== saved.size) {
        corpus = undefined;
        known = new Map(files.map((file) => [file.path, file]));
        await store?.save(files);
      }
      corpus ??= new Corpus(files.filter(({ terms }) => terms.length > 0));
      return corpus;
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

function termsOf(root: string, path: string, kind: FileKind, size: number): FileTerms {
  const source = isMatchedByPathOnly(kind, size) ? Buffer.alloc(0) : readSource(root, path);
  return source ? scan(path, source) : new Int32Array(0);
}
