import type { Connection } from "../board/connection.js";
import { mapTasks } from "../board/inspect.js";
import type { Repository } from "../contracts/agent.js";
import type { Task } from "../contracts/task.js";
import { branchName, branchOfTitle } from "../plan/branch.js";

/** Names branches that no other open task and no existing branch shares. */
export interface BranchNamer {
  name(task: Task, repository: Repository): Promise<string>;
  /** The next name reads the board again. */
  forget(): void;
}

/** The open tasks whose titles give each branch. */
type Claims = Map<string | undefined, Set<string>>;

export function branchNamer(connection: Connection): BranchNamer {
  let listing: Promise<Claims> | undefined;

  async function list(): Promise<Claims> {
    const claims: Claims = new Map();
    await mapTasks(connection, {}, ({ id, title }) => {
      const branch = branchOfTitle(title);
      claims.set(branch, (claims.get(branch) ?? new Set()).add(id));
    });
    return claims;
  }

  /** Reuses a listing that holds this task. A task added since is missing from it, and so gets a new listing. */
  async function claimsKnowing({ id, title }: Task): Promise<Claims> {
    const earlier = listing;
    const known = await earlier?.catch(() => undefined);
    if (known?.get(branchOfTitle(title))?.has(id)) return known;
    if (listing === earlier || !listing) listing = list();
    return listing;
  }

  return {
    async name(task, repository) {
      const claims = await claimsKnowing(task);
      const existing = (await repository.branches()).map((name) => name.toLowerCase());
      const isTaken = (branch: string): boolean =>
        [...(claims.get(branch) ?? [])].some((id) => id !== task.id) ||
        existing.some((name) => name === branch || name.startsWith(`${branch}/`));
      return branchName(task, isTaken);
    },
    forget() {
      listing = undefined;
    },
  };
}
