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

/** Each method that writes, and the name that it is counted under. */
const WRITES: Partial<Record<string, WriteAttempt["method"]>> = {
  create: "create",
  createTask: "createTask",
  importTasks: "importTasks",
  editTask: "editTask",
  setBlock: "editTask",
  linkTask: "editTask",
  closeTask: "editTask",
  setPriority: "editTask",
  moveTask: "moveTask",
  addTag: "addTag",
  removeTag: "removeTag",
  addComment: "addComment",
  put: "documents.put",
};

/** Inherited members are included, so that an adapter can be a class. */
function memberNames(object: object | null): string[] {
  if (object === null || object === Object.prototype) return [];
  return [...Object.getOwnPropertyNames(object), ...memberNames(Object.getPrototypeOf(object))];
}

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

  function wrap<Target extends object>(target: Target): Target {
    const members = memberNames(target).map((name) => {
      const member = Reflect.get(target, name);
      if (typeof member !== "function") return [name, member];
      const method = WRITES[name];
      return [name, method ? faulty(method, member.bind(target)) : member.bind(target)];
    });
    return Object.fromEntries(members);
  }

  return { ...wrap(board), documents: board.documents && wrap(board.documents) };
}
