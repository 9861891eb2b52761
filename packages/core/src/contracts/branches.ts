/** The remote branch that the checked-out branch tracks, as it was last fetched. */
export interface Upstream {
  /** Such as `origin/main`. */
  name: string;
  /** How many of its commits the checkout lacks. */
  behind: number;
}

/** What is known of the branch that a task is built on. */
export interface TaskBranch {
  /** The name that the plan gives. */
  branch?: string;
  /** The task's key. It finds a branch with another name, and a commit that closes the task. */
  key?: string;
  /** The task's title, which a squashed pull request often has as its subject. */
  title?: string;
  /** The planned files. A commit that only cites the key in brackets must change one of them. */
  files?: readonly string[];
  /** The commit that was planned against. What had been merged by then is earlier work, and does not count. */
  commit?: string;
}

/** How far a task's branch has come, by what this clone has fetched. */
export interface BranchState {
  /** `local` and `pushed` mean that the branch exists and is not known to be merged. It may have no commit yet. */
  state: "absent" | "local" | "pushed" | "merged";
  /** The branch's name, without the remote's. Absent when there is none, which is common after a merge. */
  branch?: string;
}
