// What the HTTP API returns. The review page imports these types, and nothing else of the server.
import type { Task, TaskFailure, TaskStatus, TaskView, Wait } from "@joan-agents/core";

/** Present while the agents cannot get any further with the task. */
interface WithFailure {
  failure?: TaskFailure;
}

/** One row of `GET /api/tasks`. */
export type TaskSummary = Omit<Task, "comments" | "description"> & Omit<TaskStatus, "task"> & WithFailure;

/** `GET /api/tasks/:id`. */
export type TaskDetail = Omit<Task, "comments"> &
  Omit<TaskView, "task"> &
  WithFailure & {
    /** When the agents began the try that is under way. */
    workingSince?: string;
    /** The id of the agents' comment that says why it is paused. Absent when a person paused it. */
    pauseNotice?: string;
    /** What the model's provider said, when that paused the task. It is kept until the task is resumed. */
    pauseCause?: string;
  };

/** `GET /api/board`. */
export interface BoardSummary {
  name: string;
  /** All of them, in order. */
  columns: string[];
  /** Whether the task list covers every column. For a remote tracker it covers the workflow's. */
  local: boolean;
  /** Why the agents are waiting for a service or for the next day's budget, while they are. */
  delay?: string;
  /** The board and the models that the agents cannot use now, each with its cause, remedy and next try. */
  waitingFor: Wait[];
  /** While jobs are running: since when they have had no answer from a model. */
  silentSince?: string;
  /** The optional actions that this board's adapter supports. */
  can: { close: boolean; setPriority: boolean; attach: boolean };
}

/** `GET /api/source`. */
export interface SourceFile {
  path: string;
  /** Absent when the file was read as it is now. */
  commit?: string;
  text: string;
}

/** One row of `GET /api/tasks/:id/attachments`. */
export interface AttachmentSummary {
  id: string;
  name: string;
  /** Absent for a file of the task itself. */
  commentId?: string;
}

/** Picks the task's fields by name, so that nothing else that an adapter put on it is sent. */
export function toSummary<T extends TaskStatus>({ task, ...status }: T): TaskSummary & Omit<T, "task"> {
  const { id, key, url, title, column, tags, priority, createdAt, closed } = task;
  return { id, key, url, title, column, tags, priority, createdAt, closed, ...status };
}
