import type { Connection } from "../board/connection.js";
import type { Repository } from "../contracts/agent.js";
import type { Board } from "../contracts/board.js";
import { InputError } from "../errors.js";

/** Reduces `https://user@host:3000/team/shop.git` and `git@host:team/shop` alike to `host/team/shop`. */
export function repositoryName(url: string): string {
  const withScheme = url.includes("://") ? url : `ssh://${url.replace(":", "/")}`;
  if (!URL.canParse(withScheme)) return "an address that cannot be read";
  const { hostname, pathname } = new URL(withScheme);
  return `${hostname}${pathname}`.replace(/(?:\.git)?\/?$/, "").toLowerCase();
}

/** A board can be made public while the agents run, so a check holds only this long. */
const CHECK_HOLDS_MS = 10 * 60_000;
const lastChecked = new WeakMap<Board, { repository: Repository; at: number }>();

/**
 * Throws an `InputError` when the agents' comments could publish private code: the board is public, and the code is
 * neither its own public repository nor declared public.
 */
export async function requirePublicCode(
  { board, access, clock }: Connection,
  repository: Repository | undefined,
): Promise<void> {
  if (!board.isPublic || !repository?.remoteUrls || repository.public) return;
  const last = lastChecked.get(board);
  if (last?.repository === repository && clock.now() - last.at < CHECK_HOLDS_MS) return;
  if (await access.read(async (options) => board.isPublic?.(options))) {
    const own = await access.read(async (options) => board.repositoryUrls?.(options));
    requireOwnRepository(await repository.remoteUrls(), own ?? []);
  }
  lastChecked.set(board, { repository, at: clock.now() });
}

function requireOwnRepository(remoteUrls: string[], ownUrls: string[]): void {
  const own = ownUrls.map(repositoryName);
  const remotes = remoteUrls.map(repositoryName);
  const other = remotes.find((remote) => !own.includes(remote));
  if (remotes.length > 0 && other === undefined) return;
  const origin = other === undefined ? "has no git remote" : `has code from ${other}`;
  throw new InputError(
    `This board is public, and the agents' comments quote code. The checkout ${origin}, so it is not known to be ` +
      'public. If everyone who can read the board may read this code, set "codebase.public" to true in the config. ' +
      "Otherwise use a private board, or a clone of the board's own public repository. A private submodule can be hidden with codebase.exclude.",
  );
}
