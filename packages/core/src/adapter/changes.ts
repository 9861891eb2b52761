import type { Changes } from "../contracts/board.js";

/** For `listChanges`: joins the changes from several lists. One without an `id`, such as a pull request's, only advances `asOf`. */
export function joinChanges(changes: { id: string | undefined; updatedAt: string }[]): Changes {
  const newestFirst = changes.toSorted((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt));
  return {
    taskIds: [...new Set(newestFirst.flatMap(({ id }) => id ?? []))],
    asOf: newestFirst[0]?.updatedAt,
  };
}
