// The commits of the main branches and of some other branches, read with a fixed number of git calls.
import { RECENT_COMMITS } from "./log.js";
import { git } from "./run.js";

export interface GraphCommit {
  id: string;
  parents: string[];
  /** In seconds since 1970. */
  committedAt: number;
  /** The author, the author's date and the subject. A rebase changes none of them. */
  authorship: string;
  message: string;
}

/** By id. A commit comes before its parents. */
export type CommitGraph = Map<string, GraphCommit>;

const LOG = ["log", "-z", "--date-order", "--no-notes", "--format=%H%n%P%n%ct%n%ae %at %s%n%B", "--stdin"];
const DIFF = ["diff-tree", "--stdin", "-r", "--no-renames", "--no-ext-diff", "--no-textconv"];

const asInput = (lines: string[]): string => lines.map((line) => `${line}\n`).join("");

/** The most recent commits that lead to `tips` and not to `excluded`. */
export async function readGraph(root: string, tips: string[], excluded: string[] = []): Promise<CommitGraph> {
  const graph: CommitGraph = new Map();
  if (tips.length === 0) return graph;
  const input = asInput([...tips, ...excluded.map((id) => `^${id}`)]);
  // The commits of unmerged branches are read in full, since a branch without them would look merged.
  const limit = excluded.length > 0 ? [] : [`--max-count=${RECENT_COMMITS}`];
  const records = (await git(root, [...LOG, ...limit], { input }))?.split("\0") ?? [];
  for (const record of records.filter(Boolean)) {
    const [id = "", parents = "", time, authorship = "", ...lines] = record.split("\n");
    const message = lines.join("\n");
    graph.set(id, { id, parents: parents.split(" "), committedAt: Number(time), authorship, message });
  }
  return graph;
}

/** A commit and its ancestors, as far as the graph has them. */
export function ancestry(graph: CommitGraph, tip: string): GraphCommit[] {
  const ids = new Set([tip]);
  for (const id of ids) for (const parent of graph.get(id)?.parents ?? []) ids.add(parent);
  return [...ids].flatMap((id) => graph.get(id) ?? []);
}

/** For each range, written as `TIP BASE` or as one commit, the paths that it changes as one string. */
export async function changedPaths(root: string, ranges: string[]): Promise<Map<string, string>> {
  const output = await git(root, ["-c", "core.quotePath=false", ...DIFF, "--name-only", "--format=%x00%H"], {
    input: asInput(ranges),
  });
  const records = (output ?? "").matchAll(/\0(\w+)([^\0]*)/g);
  return new Map([...records].map(([, id = "", paths = ""]) => [id, paths.trim()]));
}

/** For each range, git's hash of its patch. Lines of context are left out, because other work can change them. */
async function patchIds(root: string, ranges: string[]): Promise<Map<string, string>> {
  const patches = await git(root, [...DIFF, "--unified=0", "--full-index"], { input: asInput(ranges) });
  const output = await git(root, ["patch-id", "--stable"], { input: patches });
  return new Map([...(output ?? "").matchAll(/^(\w+) (\w+)$/gm)].map(([, hash = "", id = ""]) => [id, hash]));
}

/** For each branch that was squashed, by its tip: the commit among `commits` that makes the same change as the whole branch. */
export async function findSquashes(
  root: string,
  branches: { tip: string; base: string }[],
  commits: string[],
): Promise<Map<string, string>> {
  const squashes = new Map<string, string>();
  if (branches.length === 0) return squashes;
  const ranges = branches.map(({ tip, base }) => `${tip} ${base}`);
  // Patches can be huge, so only those of commits that change the same files as a branch are read.
  const paths = await changedPaths(root, [...ranges, ...commits]);
  const wanted = new Set(branches.flatMap(({ tip }) => paths.get(tip) ?? []));
  const candidates = commits.filter((id) => wanted.has(paths.get(id) ?? ""));
  const found = new Set(candidates.map((id) => paths.get(id)));
  const matched = ranges.filter((_, at) => found.has(paths.get(branches[at]?.tip ?? "")));
  if (matched.length === 0) return squashes;

  const hashes = await patchIds(root, [...matched, ...candidates]);
  const commitByHash = new Map(candidates.map((id) => [hashes.get(id), id]));
  for (const { tip } of branches) {
    const commit = hashes.has(tip) && commitByHash.get(hashes.get(tip));
    if (commit) squashes.set(tip, commit);
  }
  return squashes;
}
