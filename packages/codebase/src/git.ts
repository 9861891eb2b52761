import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { promises as fs } from "node:fs";
import type { AdmittedPath, Fence } from "./fence/fence.js";

/** What git needs to start and to find the user's own config. It is given no credential and no `GIT_DIR`. */
const INHERITED = /^(?:PATH|HOME|USERPROFILE|SYSTEMROOT|XDG_CONFIG_HOME|DEVELOPER_DIR)$/i;

/**
 * Runs a command that only reads refs and objects, and so starts no hook, filter or file monitor. With no
 * protocol allowed, a partial clone cannot fetch either. `undefined` when git is missing or fails.
 */
function git(root: string, args: string[]): Promise<string | undefined> {
  const env = {
    // biome-ignore lint/style/noProcessEnv: narrows what the child inherits, and configures nothing here
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    GIT_ALLOW_PROTOCOL: "",
    GIT_NO_LAZY_FETCH: "1",
    GIT_LITERAL_PATHSPECS: "1",
  };
  const options = { env, timeout: 30_000, maxBuffer: 64 * 1024 * 1024, windowsHide: true };
  return new Promise((resolve) => {
    execFile(
      "git",
      ["-C", root, "--no-pager", "-c", "core.fsmonitor=false", ...args],
      options,
      (error, stdout) => resolve(error ? undefined : stdout),
    );
  });
}

export async function head(root: string): Promise<string | undefined> {
  return (await git(root, ["rev-parse", "--verify", "--quiet", "HEAD"]))?.trim();
}

export async function branches(root: string): Promise<string[]> {
  const refs = await git(root, ["for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes"]);
  const names = (refs ?? "").split("\n").map((ref) => ref.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, ""));
  return [...new Set(names)].filter((name) => name !== "" && name !== "HEAD");
}

/** Hashes the files here, because `git diff` and `git status` would run the repository's filters on them. */
export async function changedSince(
  fence: Fence,
  commit: string,
  paths: string[],
): Promise<string[] | undefined> {
  if (!/^[0-9a-f]{7,64}$/i.test(commit)) return undefined;
  const places = [...new Set(paths)].flatMap((path) => {
    const place = fence.tryAdmit(path);
    return place?.target ? [{ path, place }] : [];
  });
  const targets = places.map(({ place }) => place.target);
  const listing = await git(fence.root, ["ls-tree", "-z", `${commit}^{commit}`, "--", ...targets]);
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

async function isUnchanged({ absolute, stats }: AdmittedPath, blob: string | undefined): Promise<boolean> {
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
