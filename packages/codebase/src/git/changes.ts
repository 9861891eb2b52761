import type { ChangedFile } from "@joan-agents/core";
import { inputError, quote } from "../errors.js";
import { git } from "./run.js";

/** A changed file as git reports it, which may be a hidden one. */
export type Change = Omit<ChangedFile, "kind">;

const FLAGS = [
  ...["--name-status", "-z", "--find-renames", "--no-relative"],
  ...["--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"],
];

/** The NUL-separated fields that a git command prints. */
export async function fieldsOf(root: string, args: string[], input?: string): Promise<string[]> {
  const output = await git(root, args, { input });
  if (output === undefined)
    throw await inputError(
      "Git cannot compare the branch. A partial clone may lack its files: use a full one.",
    );
  return output.split("\0").slice(0, -1);
}

/** Git passes a file of the working tree through its filter before it compares it, so each is turned off by name. */
async function withoutFilters(root: string): Promise<string[]> {
  const keys = await git(root, ["config", "-z", "--name-only", "--get-regexp", String.raw`^filter\.`]);
  const filters = [
    ...new Set((keys ?? "").split("\0").flatMap((key) => /^(.+)\.[^.]+$/s.exec(key)?.[1] ?? [])),
  ];
  const unusable = filters.find((filter) => filter.includes("="));
  if (unusable)
    throw await inputError(
      `Git's ${quote(unusable)} cannot be turned off, as its name has a "=". Rename it.`,
    );
  return filters.flatMap((filter) =>
    ["clean=", "smudge=", "process=", "required=false"].flatMap((key) => ["-c", `${filter}.${key}`]),
  );
}

/**
 * What differs between two commits or, without `to`, between a commit and the tracked files of the working tree.
 * It covers the whole repository, and its paths are relative to the top.
 */
export async function changesBetween(root: string, from: string, to?: string): Promise<Change[]> {
  // Without the refresh, a file that was only saved again would count as changed.
  const settings = to ? [] : [...(await withoutFilters(root)), "-c", "diff.autoRefreshIndex=true"];
  const fields = await fieldsOf(root, [...settings, "diff", ...FLAGS, from, ...(to ? [to] : []), "--"]);
  const changes: Change[] = [];
  for (let at = 0; at < fields.length; at += 2) {
    const [code = "", path = "", target = ""] = fields.slice(at, at + 3);
    if (code.startsWith("R")) {
      changes.push({ path: target, status: "renamed", from: path });
      at++;
    } else changes.push({ path, status: code === "A" ? "added" : code === "D" ? "deleted" : "modified" });
  }
  return changes;
}
