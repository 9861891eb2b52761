import { accessSync, constants, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, join } from "node:path";
import { crc32 } from "node:zlib";
import writeFileAtomic from "write-file-atomic";
import { statsOf } from "../access/file-access.js";
import type { FileKind } from "../file-kind.js";
import type { FileTerms } from "./scan.js";

/** Increase this with any change to the layout below, or to what `scan` or `fileKind` makes of a file. */
const VERSION = 7;
const MAGIC = 0x58444e49;
const HEADER_BYTES = 24;
const KINDS: readonly FileKind[] = ["source", "test", "docs", "generated", "other"];

const DAY_MS = 86_400_000;
/** The shared cache keeps the indexes that were written last. */
const MAX_SHARED_INDEXES = 32;

export interface IndexedFile {
  path: string;
  kind: FileKind;
  /** Differs whenever the file has changed. */
  stamp: number;
  /** Empty for a file that cannot be ranked. */
  terms: FileTerms;
}

/** This is only a cache. If it is missing or damaged, the files are scanned again, and the ranking is the same. */
export interface IndexStore {
  load(): Map<string, IndexedFile> | undefined;
  save(files: readonly IndexedFile[]): Promise<void>;
}

export function indexStore(root: string, directory: string | undefined): IndexStore | undefined {
  const folder = directory ?? sharedFolder();
  if (folder === undefined) return undefined;
  const name = `${basename(root).replace(/\W/g, "_").slice(0, 40)}-${crc32(root).toString(16)}.index`;
  const file = join(folder, name);
  return {
    load() {
      try {
        return statsOf(file)?.isFile() ? decode(readFileSync(file)) : undefined;
      } catch {
        return undefined;
      }
    },
    async save(files) {
      try {
        mkdirSync(folder, { recursive: true });
        // The write would follow a link, which a cloned repository could have put here.
        if (statsOf(file, lstatSync)?.isSymbolicLink()) rmSync(file);
        await writeFileAtomic(file, encode(files), { mode: 0o600, fsync: false });
        const age = (each: string): number => Date.now() - (statsOf(join(folder, each))?.mtimeMs ?? 0);
        const names = readdirSync(folder);
        const abandoned = names.filter((each) => /\.index\.\d+$/.test(each) && age(each) > DAY_MS);
        const indexes = directory === undefined ? names.filter((each) => each.endsWith(".index")) : [];
        const oldest = indexes.sort((a, b) => age(a) - age(b)).slice(MAX_SHARED_INDEXES);
        for (const each of [...abandoned, ...oldest]) rmSync(join(folder, each), { force: true });
      } catch {
        // A full disk or a read-only folder: the index in memory is still used.
      }
    },
  };
}

/** The user's cache, or else a temporary folder. It is used only if no other user can write to it. */
function sharedFolder(): string | undefined {
  const user = process.getuid?.();
  const candidates = [
    () => join(homedir(), ".cache", "joan-agents"),
    () => join(tmpdir(), `joan-agents-${user ?? "cache"}`),
  ];
  for (const candidate of candidates) {
    try {
      const folder = candidate();
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      accessSync(folder, constants.W_OK);
      const { uid, mode } = lstatSync(folder);
      if (user === undefined || (uid === user && (mode & 0o022) === 0)) return folder;
    } catch {
      // Not usable: try the next folder.
    }
  }
  return undefined;
}

// The layout, in this machine's byte order: a header of six 32-bit numbers (magic, version, checksum of the rest,
// files, entries, 0); a 64-bit stamp for each file; a kind and a length for each file; all terms; the paths, one a line.

function encode(files: readonly IndexedFile[]): Buffer {
  const entries = files.reduce((sum, { terms }) => sum + terms.length, 0);
  const body = new ArrayBuffer(files.length * 16 + entries * 4);
  const stamps = new Float64Array(body, 0, files.length);
  const numbers = new Int32Array(body, stamps.byteLength);
  let offset = files.length * 2;
  for (const [index, { kind, stamp, terms }] of files.entries()) {
    stamps[index] = stamp;
    numbers[index * 2] = KINDS.indexOf(kind);
    numbers[index * 2 + 1] = terms.length;
    numbers.set(terms, offset);
    offset += terms.length;
  }
  const parts = [new Uint8Array(body), Buffer.from(files.map(({ path }) => path).join("\n"))];
  const checksum = parts.reduce((sum, part) => (part.length > 0 ? crc32(part, sum) : sum), 0);
  return Buffer.concat([
    new Uint8Array(Uint32Array.of(MAGIC, VERSION, checksum, files.length, entries, 0).buffer),
    ...parts,
  ]);
}

/** Makes views of `bytes`, and copies nothing. Throws or gives `undefined` when they are not a valid index. */
function decode(bytes: Buffer): Map<string, IndexedFile> | undefined {
  const { buffer, byteOffset } = bytes;
  const [magic, version, checksum, count = 0, entries = 0] = new Uint32Array(buffer, byteOffset, 5);
  if (magic !== MAGIC || version !== VERSION || checksum !== crc32(bytes.subarray(HEADER_BYTES)))
    return undefined;

  const stamps = new Float64Array(buffer, byteOffset + HEADER_BYTES, count);
  const numbers = new Int32Array(buffer, stamps.byteOffset + stamps.byteLength, count * 2 + entries);
  const paths = bytes.toString("utf8", HEADER_BYTES + stamps.byteLength + numbers.byteLength).split("\n");
  const files = new Map<string, IndexedFile>();
  let offset = count * 2;
  for (let index = 0; index < count; index++) {
    const path = paths[index] ?? "";
    const kind = KINDS[numbers[index * 2] ?? 0] ?? "other";
    const end = offset + (numbers[index * 2 + 1] ?? 0);
    files.set(path, { path, kind, stamp: stamps[index] ?? 0, terms: numbers.subarray(offset, end) });
    offset = end;
  }
  return offset === numbers.length && paths.length === count ? files : undefined;
}
