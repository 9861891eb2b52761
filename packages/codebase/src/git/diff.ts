import { type BranchDiff, type ChangedFile, type DiffOptions, InputError } from "@joan-agents/core";
import { maskSecrets } from "@joan-agents/core/internal";
import type { FileAccess } from "../access/file-access.js";
import { CodebaseError, quote } from "../errors.js";
import { fileKind } from "../file-kind.js";
import { decode, isBinary, readTextFile } from "../text-file.js";
import { findRange } from "./base.js";
import { git, gitBytes } from "./run.js";

type Change = Omit<ChangedFile, "kind">;

const FLAGS = [
  ...["--name-status", "-z", "--find-renames", "--relative"],
  ...["--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"],
];
/** What `init` leaves behind is not the branch's work. */
const CONFIG_FILE = ".joan-agents.json";

async function fieldsOf(root: string, args: string[], input?: string): Promise<string[]> {
  const output = await git(root, args, { input });
  if (output === undefined)
    throw new InputError(
      "Git cannot compare the branch. A partial clone may lack its files: use a full one.",
    );
  return output.split("\0").slice(0, -1);
}

/** Git passes a file of the working tree through its filter before it compares it, so each is turned off by name. */
async function withoutFilters(root: string): Promise<string[]> {
  const keys = await git(root, ["config", "-z", "--name-only", "--get-regexp", String.raw`^filter\.`]);
  const filters = new Set((keys ?? "").split("\0").flatMap((key) => /^(.+)\.[^.]+$/s.exec(key)?.[1] ?? []));
  return [...filters].flatMap((filter) => {
    if (filter.includes("="))
      throw new InputError(`Git's ${quote(filter)} cannot be turned off, as its name has a "=". Rename it.`);
    return ["clean=", "smudge=", "process=", "required=false"].flatMap((key) => ["-c", `${filter}.${key}`]);
  });
}

function parseChanges(fields: string[]): Change[] {
  const changes: Change[] = [];
  for (let at = 0; at < fields.length; at += 2) {
    const [code = "", path = "", to = ""] = fields.slice(at, at + 3);
    if (code.startsWith("R")) {
      changes.push({ path: to, status: "renamed", from: path });
      at++;
    } else changes.push({ path, status: code === "A" ? "added" : code === "D" ? "deleted" : "modified" });
  }
  return changes;
}

async function workingTreeChanges(root: string, base: string): Promise<Change[]> {
  // Without the refresh, a file that was only saved again would count as changed.
  const settings = [...(await withoutFilters(root)), "-c", "diff.autoRefreshIndex=true"];
  const [tracked, untracked] = await Promise.all([
    fieldsOf(root, [...settings, "diff", ...FLAGS, base, "--"]),
    fieldsOf(root, ["ls-files", "-z", "--others", "--exclude-standard"]),
  ]);
  const changes = new Map(parseChanges(tracked).map((change) => [change.path, change]));
  for (const name of untracked.filter((each) => each !== CONFIG_FILE)) {
    const path = name.replace(/\/$/, "");
    changes.set(path, { path, status: changes.has(path) ? "modified" : "added" });
  }
  return [...changes.values()];
}

/** The part of a change that may be shown. A rename between a hidden and a visible path is an addition or a deletion. */
function visiblePart(access: FileAccess, change: Change): Change[] {
  const isVisible = (path: string): boolean => access.tryResolve(path)?.path === path;
  const { path, from } = change;
  if (!isVisible(path)) return from && isVisible(from) ? [{ path: from, status: "deleted" }] : [];
  return from && !isVisible(from) ? [{ path, status: "added" }] : [change];
}

async function withKinds(root: string, changes: Change[]): Promise<ChangedFile[]> {
  const paths = changes.map(({ path }) => `${path}\0`).join("");
  // Three fields for each path, in the order given: the path, the attribute and its value.
  const attributes = await fieldsOf(root, ["check-attr", "-z", "--stdin", "linguist-generated"], paths);
  return changes.map((change, index) => {
    const isMarked = ["set", "true"].includes(attributes[3 * index + 2] ?? "");
    const kind = isMarked ? "generated" : fileKind(change.path);
    return { ...change, kind: kind === "test" || kind === "generated" ? kind : "other" };
  });
}

async function textAt(root: string, commit: string, path: string): Promise<string | undefined> {
  const bytes = await gitBytes(root, ["cat-file", "blob", `${commit}:./${path}`]);
  if (bytes && isBinary(bytes)) throw new CodebaseError("not-text", `${quote(path)} is a binary file.`);
  return bytes && decode(bytes).text;
}

/** What a branch or the working tree has changed, without hidden files. No program that a repository configures is run. */
export async function branchDiff(access: FileAccess, options: DiffOptions = {}): Promise<BranchDiff> {
  const { root } = access;
  const { base, head } = await findRange(root, options);
  const changes = options.branch
    ? parseChanges(await fieldsOf(root, ["diff", ...FLAGS, base, head, "--"]))
    : await workingTreeChanges(root, base);
  const visible = changes.flatMap((change) => visiblePart(access, change));
  const files = await withKinds(
    root,
    visible.sort((a, b) => (a.path < b.path ? -1 : 1)),
  );
  return {
    base,
    head,
    files,
    hidden: changes.length - files.length,
    async read(requested) {
      const place = access.resolve(requested);
      const { path } = place;
      const before = await textAt(root, base, files.find((file) => file.path === path)?.from ?? path);
      const after = options.branch
        ? await textAt(root, head, path)
        : place.stats && (await readTextFile(place)).text;
      // Each version is masked whole, since a hunk may hold the middle of a private key without its header.
      const shown = (text?: string): string | undefined => text && maskSecrets(text.replaceAll("\r\n", "\n"));
      return { before: shown(before), after: shown(after) };
    },
  };
}
