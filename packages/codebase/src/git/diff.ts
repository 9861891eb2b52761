import { join, posix } from "node:path";
import type { BranchDiff, ChangedFile, DiffOptions } from "@joan-agents/core";
import { maskSecrets } from "@joan-agents/core/internal";
import { FileAccess } from "../access/file-access.js";
import { CodebaseError, quote } from "../errors.js";
import { fileKind, generatedFolderOf, isMediaFile, isOtherCode } from "../file-kind.js";
import { decode, isBinary, readTextFile } from "../text-file.js";
import { findRange } from "./base.js";
import { type Change, changesBetween, fieldsOf } from "./changes.js";
import { mayHideDeletions, oldVersionFilter, wasMovedToHiddenName } from "./moved.js";
import { gitBytes } from "./run.js";

const namesOf = ({ path, from }: Change): string[] => (from ? [path, from] : [path]);

const filesNamed = (name: string, changes: Change[]): string[] =>
  changes.flatMap(namesOf).filter((path) => posix.basename(path) === name);

/** The files that git does not track, relative to the top. A config that `init` left there is not the branch's work. */
async function untrackedFiles(top: string): Promise<string[]> {
  const names = await fieldsOf(top, ["ls-files", "-z", "--others", "--exclude-standard"]);
  // A name that ends in a slash is another checkout.
  return names.filter((name) => !name.endsWith("/") && posix.basename(name) !== ".joan-agents.json");
}

function withUntracked(tracked: Change[], untracked: string[]): Change[] {
  const changes = new Map(tracked.map((change) => [change.path, change]));
  for (const path of untracked) changes.set(path, { path, status: changes.has(path) ? "modified" : "added" });
  return [...changes.values()];
}

/** The base's text of each `.gitignore` that the branch changes, by absolute path. */
async function ignoreFilesAt(top: string, base: string, changes: Change[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const path of filesNamed(".gitignore", changes)) {
    const bytes = await gitBytes(top, ["cat-file", "blob", `${base}:${path}`]);
    texts.set(join(top, path), bytes ? decode(bytes).text : "");
  }
  return texts;
}

/** The changes that may be shown, relative to the root. A rename to or from a hidden path is a deletion or an addition. */
function visibleChanges(access: FileAccess, changes: Change[]): Change[] {
  const visible = changes.flatMap((change): Change[] => {
    const path = access.fromTop(change.path);
    const from = change.from && access.fromTop(change.from);
    if (!access.isVisible(path))
      return from && access.isVisible(from) ? [{ path: from, status: "deleted" }] : [];
    if (!from) return [{ path, status: change.status }];
    return [access.isVisible(from) ? { path, status: "renamed", from } : { path, status: "added" }];
  });
  return visible.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** `isInNewFolder` says that the branch made the folder itself, so a name such as `vendor` proves nothing. */
function kindOf(path: string, isInNewFolder: boolean): ChangedFile["kind"] {
  if (isMediaFile(path)) return "media";
  const kind = fileKind(isInNewFolder ? posix.basename(path) : path);
  if (kind === "other" && isOtherCode(path)) return "source";
  return kind === "docs" ? "other" : kind;
}

/** The folders for generated files that these changes use, and that the base does not have. */
async function newGeneratedFolders(
  root: string,
  base: string,
  changes: Change[],
): Promise<Set<string | undefined>> {
  const folders = new Set(changes.flatMap(({ path }) => generatedFolderOf(path) ?? []));
  for (const folder of folders) {
    if (await gitBytes(root, ["cat-file", "-t", `${base}:./${folder}`])) folders.delete(folder);
  }
  return folders;
}

async function withKinds(
  root: string,
  base: string,
  changes: Change[],
  useAttributes: boolean,
): Promise<ChangedFile[]> {
  const newFolders = await newGeneratedFolders(root, base, changes);
  const paths = changes.map(({ path }) => `${path}\0`).join("");
  // Three fields for each path, in the order given: the path, the attribute and its value.
  const attributes = useAttributes
    ? await fieldsOf(root, ["check-attr", "-z", "--stdin", "linguist-generated"], paths)
    : [];
  return changes.map((change, index) => {
    const isMarked = ["set", "true"].includes(attributes[3 * index + 2] ?? "");
    const { path } = change;
    return {
      ...change,
      kind: isMarked ? "generated" : kindOf(path, newFolders.has(generatedFolderOf(path))),
    };
  });
}

/** Each version is masked whole, since a hunk may hold the middle of a private key without its header. */
function shownText(path: string, bytes: Buffer | undefined): string | undefined {
  if (bytes && isBinary(bytes)) throw new CodebaseError("not-text", `${quote(path)} is a binary file.`);
  return bytes && maskSecrets(decode(bytes).text.replaceAll("\r\n", "\n"));
}

/**
 * What a branch or the working tree has changed, without hidden files. The base's ignore files decide what is hidden,
 * so a branch cannot keep its own changes from review. No program that a repository configures is run.
 */
export async function branchDiff(current: FileAccess, options: DiffOptions = {}): Promise<BranchDiff> {
  const { root, top } = current;
  const { base, head } = await findRange(root, options);
  const untracked = options.branch ? [] : await untrackedFiles(top);
  const changes = withUntracked(await changesBetween(top, base, options.branch && head), untracked);
  const uncommitted = options.branch ? [] : withUntracked(await changesBetween(top, head), untracked);

  const ignoreFiles = await ignoreFilesAt(top, base, changes);
  const access = new FileAccess(root, current.exclude, ignoreFiles);
  const useAttributes = filesNamed(".gitattributes", changes).length === 0;
  const files = await withKinds(root, base, visibleChanges(access, changes), useAttributes);
  const isOutside = (change: Change): boolean =>
    namesOf(change).every((path) => access.fromTop(path).startsWith("../"));
  const outside = visibleChanges(new FileAccess(top, [], ignoreFiles), changes.filter(isOutside));
  const hidesDeletions = mayHideDeletions(access, changes);
  const withoutHidden = oldVersionFilter(access);

  const blobAt = (commit: string, path: string): Promise<Buffer | undefined> =>
    gitBytes(root, ["cat-file", "blob", `${commit}:./${path}`]);

  async function blobBefore(path: string): Promise<Buffer | undefined> {
    const { from = path, status } = files.find((file) => file.path === path) ?? {};
    const bytes = await blobAt(base, from);
    const wasMoved =
      status === "deleted" && (hidesDeletions || (await wasMovedToHiddenName(access, path, base, head)));
    return bytes && !wasMoved ? withoutHidden(path, bytes) : undefined;
  }

  return {
    base,
    head,
    files,
    hidden: changes.length - files.length - outside.length,
    outside: outside.map(({ path }) => path),
    uncommitted: visibleChanges(access, uncommitted).map(({ path }) => path),
    async read(requested) {
      const place = access.resolve(requested);
      const { path } = place;
      // Outside the diff, what the branch ignores stays hidden too: it is the user's own, and will not be merged.
      if (!files.some((file) => file.path === path)) current.resolve(path);
      const after = options.branch
        ? await blobAt(head, path)
        : place.stats && (await readTextFile(place)).bytes;
      return { before: shownText(path, await blobBefore(path)), after: shownText(path, after) };
    },
  };
}
