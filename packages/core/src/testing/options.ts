import type { Board } from "../contracts/board.js";
import type { FileDraft } from "../contracts/task.js";
import type { ColumnNames } from "../workflow/options.js";

/** What `checkBoard` cannot learn or do through a `Board`. A check that lacks its option is skipped. */
export interface CheckBoardOptions {
  /** The most items that the adapter gets in one request. The kit adds more than that. Default 100. */
  pageSize?: number;
  /** A well-formed id that no task has. By default, one made from a real id. */
  missingId?: string;
  /** The workflow's columns, on a tracker that cannot create the default ones. */
  columns?: Partial<ColumnNames>;
  /** Closes, archives or deletes a task, as a person would. */
  closeTask?(id: string): unknown;
  /**
   * For a tracker whose descriptions hold more than Markdown. `add` gives a task's description an image, a mention and
   * the like, as a person would. `read` returns the description's parts as the tracker stores them, in order.
   */
  nativeContent?: { add(id: string): unknown; read(id: string): unknown[] | Promise<unknown[]> };
  /**
   * Attaches a file as a person would: to the task itself, or to a new comment. Returns false if the tracker has no
   * files in that place. A board that has `storesFiles` does not need it.
   */
  attach?(id: string, file: FileDraft, place: "task" | "comment"): unknown;
  /** Comments as a person who may approve. Needed only when the adapter's own account is a bot. */
  commentAsPerson?(id: string, body: string): unknown;
  /**
   * For each kind, a board whose every request fails in that way: one with a wrong token, say.
   * They are called after all other checks, so they may break the server that the first board uses.
   */
  failures?: Partial<
    Record<"auth" | "forbidden" | "rate-limited" | "unavailable", () => Board | Promise<Board>>
  >;
  /** Checks to leave out, by name, each with the reason. */
  skip?: Record<string, string>;
  /** Really wait between writes and after rate limits, as a live tracker needs. Off by default. */
  pace?: boolean;
}

/** The names of the checks that a board passed, and of those that did not apply. */
export interface BoardReport {
  passed: string[];
  skipped: { name: string; reason: string }[];
}
