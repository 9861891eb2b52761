/** A file that a branch has changed. */
export interface ChangedFile {
  path: string;
  status: "added" | "modified" | "deleted" | "renamed";
  /** For a rename: the earlier path. */
  from?: string;
  /** `generated` includes lock files. `media` is an image, a font or the like, which has no text to read. */
  kind: "source" | "test" | "generated" | "media" | "other";
}

/** Which work to compare with what. */
export interface DiffOptions {
  /** A local or remote branch, as it is committed. By default, the working tree with its untracked files. */
  branch?: string;
  /** What the work is to be merged into. By default, the repository's main branch. */
  base?: string;
  /** The commit to compare with when the work is on the main branch itself, or there is none. */
  fallbackBase?: string;
}

/** What a branch has changed since it left its base. */
export interface BranchDiff {
  /** The merge base. */
  base: string;
  /** The branch's newest commit. */
  head: string;
  files: ChangedFile[];
  /** How many more changed files may not be shown. */
  hidden: number;
  /** Changed files that lie outside the root, and so cannot be read. They are relative to the top of the repository. */
  outside?: string[];
  /** The files that differ from the branch's newest commit. */
  uncommitted?: string[];
  /**
   * Any file's text at the base and now, with `\n` line ends and secrets masked. `undefined` where there is no file,
   * or where the old version may have been moved to a hidden name.
   * Rejects for one that is hidden, binary or too large.
   */
  read(path: string): Promise<{ before: string | undefined; after: string | undefined }>;
}

/** What has been built of a plan that was handed over. */
export interface Progress {
  /** The ticked sub-tasks of its checklist. */
  ticked: { id: string; text: string }[];
  /** What the task's branch has changed. Absent when it is not in this clone. `range` gives its diff. */
  branch?: { range: DiffOptions; files: ChangedFile[] };
}
