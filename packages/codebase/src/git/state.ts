import { createHash } from "node:crypto";
import { existsSync, promises as fs } from "node:fs";
import { join } from "node:path";
import type { AllowedPath } from "../access/allowed-path.js";
import type { FileAccess } from "../access/file-access.js";
import { COMMIT_ID, git } from "./run.js";

export async function head(root: string): Promise<string | undefined> {
  return (await git(root, ["rev-parse", "--verify", "--quiet", "HEAD"]))?.trim();
}

export async function branches(root: string): Promise<string[]> {
  const refs = await git(root, ["for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes"]);
  const names = (refs ?? "").split("\n").map((ref) => ref.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, ""));
  return [...new Set(names)].filter((name) => name !== "" && name !== "HEAD");
}

export async function hasCommit(root: string, id: string): Promise<boolean> {
  return COMMIT_ID.test(id) && (await git(root, ["cat-file", "-e", `${id}^{commit}`])) !== undefined;
}

export async function uncommitted(access: FileAccess, paths: string[]): Promise<string[]> {
  const commit = await head(access.root);
  return (commit && (await changedSince(access, commit, paths))) || [];
}

/** Hashes the files here, because `git diff` and `git status` would run the repository's filters on them. */
export async function changedSince(
  access: FileAccess,
  commit: string,
  paths: string[],
): Promise<string[] | undefined> {
  if (!COMMIT_ID.test(commit)) return undefined;
  const places = [...new Set(paths)].flatMap((path) => {
    const place = access.tryResolve(path);
    return place?.target ? [{ path, place }] : [];
  });
  const targets = places.map(({ place }) => place.target);
  const listing = await git(access.root, ["ls-tree", "-z", `${commit}^{commit}`, "--", ...targets]);
  if (listing === undefined) return undefined;

  const blobs = new Map<string, string>();
  for (const line of listing.split("\0")) {
    const [, id, path] = /^\d+ blob (\w+)\t(.+)$/s.exec(line) ?? [];
    if (id && path) blobs.set(path, id);
  }
  const changed: string[] = [];
  for (const { path, place } of places) {
    if (!(await isUnchanged(place, blobs.get(place.target)))) changed.push(path);
  }
  return changed;
}

async function isUnchanged({ absolute, stats }: AllowedPath, blob: string | undefined): Promise<boolean> {
  const bytes = stats?.isFile() ? await fs.readFile(absolute).catch(() => undefined) : undefined;
  if (!bytes || !blob) return !bytes && !blob;
  const isBlob = (content: Buffer): boolean =>
    createHash(blob.length === 64 ? "sha256" : "sha1")
      .update(`blob ${content.length}\0`)
      .update(content)
      .digest("hex") === blob;
  // A checkout may have turned the committed line ends into CRLF.
  return isBlob(bytes) || isBlob(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
}

/** The remote of the branch's upstream. Without one, the remotes that have this commit, unless `origin` is among them. */
async function remotesOfHead(folder: string): Promise<string[]> {
  const tracked = await git(folder, ["for-each-ref", "--format=%(HEAD)%(upstream:remotename)", "refs/heads"]);
  const upstream = /^\*(.+)$/m.exec(tracked ?? "")?.[1];
  if (upstream) return [upstream];
  const refs = await git(folder, [
    "for-each-ref",
    "--contains=HEAD",
    "--format=%(refname:lstrip=2)",
    "refs/remotes",
  ]);
  const names: string[] = refs?.match(/^[^/\n]+/gm) ?? [];
  return names.includes("origin") ? [] : names;
}

/** The addresses of `origin` and of the remote that the checked-out commit comes from, or else of every remote. */
async function sourcesOf(folder: string): Promise<string[]> {
  const names = ["origin", ...(await remotesOfHead(folder))];
  const remotes = [
    ...((await git(folder, ["remote", "--verbose"])) ?? "").matchAll(/^(\S+)\t(.+) \(fetch\)/gm),
  ];
  const own = remotes.filter(([, name = ""]) => names.includes(name));
  return (own.length > 0 ? own : remotes).map(([, , url = ""]) => url);
}

/** The addresses that the checked-out code comes from, with those of the submodules that the agents can read. */
export async function remoteUrls(access: FileAccess): Promise<string[]> {
  const listed = await git(access.top, ["config", "--file=.gitmodules", "--get-regexp", "\\.path$"]);
  const submodules = [...(listed ?? "").matchAll(/\.path (.+)/g)]
    .flatMap(([, path = ""]) => access.tryResolve(access.fromTop(path))?.absolute ?? [])
    .filter((folder) => existsSync(join(folder, ".git")));
  return (await Promise.all([access.root, ...submodules].map(sourcesOf))).flat();
}
