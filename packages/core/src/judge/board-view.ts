import type { Connection } from "../board/connection.js";
import type { BoardView, Brief, Repository } from "../contracts/agent.js";
import { claimDuplicate } from "../related/duplicates.js";
import { readLinked } from "../related/links.js";
import { commentRoom } from "../workflow/change.js";
import { taskLookup } from "./task-lookup.js";

/** The board that a task is on. */
export interface Origin {
  connection: Connection;
  restricted?: boolean;
  /** Used for an analyst that has no repository of its own. */
  repository?: Repository;
}

/** The part of a board that an agent may read while it judges one task. */
export function boardView({ connection, restricted = false }: Origin, brief?: Brief): BoardView {
  return {
    lookup: brief && taskLookup(connection, { id: brief.task.id, related: brief.related }),
    isTaskRestricted: restricted,
    maxCommentLength: commentRoom(connection.board),
    claimDuplicate: (own, keys) => claimDuplicate(connection, own, keys),
    async identify(key) {
      const task = await readLinked(connection, key);
      return task && !task.restricted ? { id: task.id, key: task.key } : undefined;
    },
  };
}
