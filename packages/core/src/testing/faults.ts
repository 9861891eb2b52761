import type { Board } from "../contracts/board.js";
import { BoardError } from "../errors.js";

/** A write that is about to be made. */
export interface WriteAttempt {
  /** `setBlock`, `linkTask`, `closeTask` and `setPriority` count as `editTask`. */
  method:
    | "create"
    | "createTask"
    | "importTasks"
    | "editTask"
    | "moveTask"
    | "addTag"
    | "removeTag"
    | "addComment"
    | "documents.put";
  /** Absent for a write that is about no existing task. */
  taskId?: string;
  /** Counts this wrapper's writes from 0, failed ones too. */
  index: number;
}

/** Where a write fails: `before` it is applied, `after` it was applied, or not at all. */
export type Fault = "before" | "after" | undefined;

/**
 * The same board, with writes that fail when `decide` says so. Either way the caller gets an `unavailable`
 * `BoardError`, and cannot tell which. For another failure, throw it from `decide`. Reads never fail.
 */
export function withFaults(board: Board, decide: (write: WriteAttempt) => Fault | Promise<Fault>): Board {
  let count = 0;

  function faulty<Args extends unknown[], Result>(
    method: WriteAttempt["method"],
    write: (...args: Args) => Promise<Result>,
  ): (...args: Args) => Promise<Result> {
    return async (...args) => {
      const [first] = args;
      const fault = await decide({
        method,
        index: count++,
        ...(typeof first === "string" && { taskId: first }),
      });
      if (fault !== "before") {
        const result = await write(...args);
        if (fault !== "after") return result;
      }
      throw new BoardError("unavailable", `An injected fault interrupted ${method}.`);
    };
  }

  // Each method is bound, so that an adapter can be a class.
  const { documents } = board;
  return {
    id: board.id,
    limits: board.limits,
    local: board.local,
    priorityInTags: board.priorityInTags,
    hidesAuthorIds: board.hidesAuthorIds,
    describe: board.describe.bind(board),
    listTasks: board.listTasks.bind(board),
    listChanges: board.listChanges?.bind(board),
    getTask: board.getTask.bind(board),
    listComments: board.listComments.bind(board),
    getRelations: board.getRelations?.bind(board),
    searchTasks: board.searchTasks?.bind(board),
    parseWebhook: board.parseWebhook?.bind(board),
    watch: board.watch?.bind(board),
    isPublic: board.isPublic?.bind(board),
    diagnose: board.diagnose?.bind(board),
    close: board.close?.bind(board),
    create: faulty("create", board.create.bind(board)),
    createTask: faulty("createTask", board.createTask.bind(board)),
    importTasks: board.importTasks && faulty("importTasks", board.importTasks.bind(board)),
    editTask: faulty("editTask", board.editTask.bind(board)),
    setBlock: board.setBlock && faulty("editTask", board.setBlock.bind(board)),
    linkTask: board.linkTask && faulty("editTask", board.linkTask.bind(board)),
    closeTask: board.closeTask && faulty("editTask", board.closeTask.bind(board)),
    setPriority: board.setPriority && faulty("editTask", board.setPriority.bind(board)),
    moveTask: faulty("moveTask", board.moveTask.bind(board)),
    addTag: faulty("addTag", board.addTag.bind(board)),
    removeTag: faulty("removeTag", board.removeTag.bind(board)),
    addComment: faulty("addComment", board.addComment.bind(board)),
    documents: documents && {
      put: faulty("documents.put", documents.put.bind(documents)),
      get: documents.get?.bind(documents),
    },
  };
}
