import { promises as fs } from "node:fs";
import { basename, dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { AllowedPath } from "./access/allowed-path.js";
import { type FileAccess, isVacant } from "./access/file-access.js";
import { CodebaseError, failure, quote } from "./errors.js";
import { readTextFile, type TextFile } from "./text-file.js";
import type { EditRequest, PreparedEdit } from "./types.js";

const toLf = (text: string): string => text.replaceAll("\r\n", "\n");

export async function prepareEdit(access: FileAccess, request: EditRequest): Promise<PreparedEdit> {
  const place = access.resolve(request.path);
  const name = quote(place.path);
  if (request.kind === "create" && place.stats) {
    throw new CodebaseError("conflict", `${name} exists already. Read it, and change it instead.`);
  }
  const file = place.stats || request.kind === "replace" ? await readEditable(place) : undefined;
  if (!file && (!isVacant(place) || /[/\\]$/.test(request.path))) {
    throw new CodebaseError("invalid", `No file can be made at ${name}. Check its name and its folders.`);
  }

  const text =
    request.kind === "replace"
      ? replaceOnce(file?.text ?? "", request.oldText, request.newText, name)
      : withLineEndsOf(file?.text ?? request.text, request.text);
  const before = file && toLf(file.text);
  const after = toLf(text);
  refuseToUnhide(place, before ?? "", after);

  const bytes = file ? file.encode(text) : Buffer.from(text);
  return {
    path: place.path,
    before,
    after,
    apply: () =>
      write(access, place, file?.bytes, bytes).catch((error: unknown) => {
        throw failure(`write ${name}`, error);
      }),
  };
}

async function readEditable(place: AllowedPath): Promise<TextFile> {
  const file = await readTextFile(place);
  if (!file.encode(file.text).equals(file.bytes)) {
    throw new CodebaseError("not-text", `${quote(place.path)} is not UTF-8, so an edit would damage it.`);
  }
  if (place.stats && (place.stats.mode & 0o222) === 0) {
    throw new CodebaseError("failed", `${quote(place.path)} is read-only.`);
  }
  return file;
}

/** Gives `text` the line end that most lines of `example` have. */
function withLineEndsOf(example: string, text: string): string {
  const crlf = example.length - toLf(example).length;
  const all = example.length - example.replaceAll("\n", "").length;
  return crlf * 2 > all ? toLf(text).replaceAll("\n", "\r\n") : toLf(text);
}

/** Finds the passage whatever its line ends, and leaves every byte around it alone. */
function replaceOnce(text: string, oldText: string, newText: string, name: string): string {
  const plain = toLf(text);
  const passage = toLf(oldText);
  if (passage === "") throw new CodebaseError("invalid", "The passage to replace is empty.");
  const start = plain.indexOf(passage);
  if (start < 0) {
    throw new CodebaseError(
      "invalid",
      `The passage does not occur in ${name}. Read the file, and copy the passage exactly, with its indentation.`,
    );
  }
  if (plain.includes(passage, start + 1)) {
    throw new CodebaseError(
      "invalid",
      `The passage occurs more than once in ${name}. Add the lines around it, so that it occurs once.`,
    );
  }
  const from = advance(text, 0, start);
  const to = advance(text, from, passage.length);
  const replaced = text.slice(from, to);
  return (
    text.slice(0, from) + withLineEndsOf(replaced.includes("\n") ? replaced : text, newText) + text.slice(to)
  );
}

/** The offset that is `count` characters after `from`, where CRLF counts as one. */
function advance(text: string, from: number, count: number): number {
  let offset = from;
  for (let passed = 0; passed < count; passed++) offset += text.startsWith("\r\n", offset) ? 2 : 1;
  return offset;
}

/** An edit may not weaken a `.gitignore`, because a later read could then reach files that are hidden now. */
function refuseToUnhide({ path, target }: AllowedPath, before: string, after: string): void {
  const names = [path, target].map((each) => basename(each).toLowerCase());
  if (!names.includes(".gitignore")) return;
  const rules = (text: string): string[] => text.split("\n").filter((line) => /^[^#]/.test(line));
  const kept = rules(before);
  let found = 0;
  let unhides = false;
  for (const rule of rules(after)) {
    if (rule === kept[found]) found++;
    else if (/^\uFEFF?!/.test(rule)) unhides = true;
  }
  if (unhides || found < kept.length) {
    throw new CodebaseError(
      "denied",
      `Patterns can be added to ${quote(path)}, but only a person may remove, reorder or negate one.`,
    );
  }
}

async function write(
  access: FileAccess,
  place: AllowedPath,
  expected: Buffer | undefined,
  bytes: Buffer,
): Promise<void> {
  const conflict = (): CodebaseError =>
    new CodebaseError(
      "conflict",
      `${quote(place.path)} has changed since the edit was prepared. Read it again.`,
    );
  const { absolute, stats } = access.resolve(place.path);
  if (absolute !== place.absolute || (expected ? !stats?.isFile() : stats)) throw conflict();

  if (expected && !expected.equals(await fs.readFile(absolute))) throw conflict();
  await fs.mkdir(dirname(absolute), { recursive: true });
  await writeFileAtomic(absolute, bytes);
}
