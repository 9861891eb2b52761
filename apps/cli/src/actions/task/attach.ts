import { readFile, stat } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { type FileDraft, InputError } from "@joan-agents/core";
import { messageOf } from "@joan-agents/core/internal";

export interface AttachFlags {
  attach?: string[];
}

const MAX_FILE_MIB = 25;

async function readOne(path: string): Promise<FileDraft> {
  const stats = await stat(path);
  if (!stats.isFile()) throw new Error("it is not a file. Give each file its own --attach.");
  if (stats.size > MAX_FILE_MIB * 2 ** 20) {
    throw new Error(`it is larger than ${MAX_FILE_MIB} MiB. Attach only the part that matters.`);
  }
  return { name: basename(path), bytes: await readFile(path) };
}

/** Reads the files of `--attach`. If one cannot be read, this throws before anything is written. */
export function readAttachments(cwd: string, { attach = [] }: AttachFlags): Promise<FileDraft[]> {
  return Promise.all(
    attach.map((path) =>
      readOne(resolve(cwd, path)).catch((cause: NodeJS.ErrnoException) => {
        const reason = cause.code === "ENOENT" ? "there is no such file." : messageOf(cause);
        throw new InputError(`Cannot attach ${path}: ${reason}`, { cause });
      }),
    ),
  );
}

/** The sentence that tells which files were attached, with a space before it. Empty when there are none. */
export function attachedNote(files: FileDraft[]): string {
  return files.length > 0 ? ` Attached ${files.map(({ name }) => name).join(", ")}.` : "";
}
