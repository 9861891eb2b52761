import pLimit from "p-limit";
import type {
  AttachmentRecord,
  ColumnRecord,
  CommentRecord,
  ProjectRecord,
  TagRecord,
  TaskRecord,
  UserRecord,
} from "./records.js";

type Signal = AbortSignal | undefined;

interface NewColumn {
  name: string;
  position?: number;
  default_status?: string;
}

interface TaskChanges {
  title?: string;
  description?: string;
  column_id?: string;
  status?: string;
}

interface NewTask extends TaskChanges {
  title: string;
  project_id: string;
  priority: JoanPriority;
}

interface Upload {
  filename: string;
  content: string;
  description?: string;
}

/** In the order of the numbers that stand for them. */
export const PRIORITIES = ["none", "low", "medium", "high"] as const;
export type JoanPriority = (typeof PRIORITIES)[number];

/** Joan's operations in Joan's own terms. Each transport provides them, and the board is written once on top. */
export interface JoanApi {
  projects(signal: Signal): Promise<ProjectRecord[]>;
  project(projectId: string, signal: Signal): Promise<ProjectRecord>;
  /** In board order. */
  columns(projectId: string, signal: Signal): Promise<ColumnRecord[]>;
  createColumn(projectId: string, column: NewColumn, signal: Signal): Promise<void>;
  tags(projectId: string, signal: Signal): Promise<TagRecord[]>;
  createTag(projectId: string, name: string, signal: Signal): Promise<void>;

  /** The project's tasks. `number` says that only that one is wanted, so others may be left out. */
  tasks(query: { projectId: string; number?: number }, signal: Signal): Promise<TaskRecord[]>;
  task(taskId: string, signal: Signal): Promise<TaskRecord>;
  /** Returns the new task's id. */
  createTask(task: NewTask, signal: Signal): Promise<string>;
  updateTask(taskId: string, changes: TaskChanges, signal: Signal): Promise<void>;
  taskTags(projectId: string, taskId: string, signal: Signal): Promise<TagRecord[]>;
  addTag(projectId: string, taskId: string, tagId: string, signal: Signal): Promise<void>;
  removeTag(projectId: string, taskId: string, tagId: string, signal: Signal): Promise<void>;

  /** In Joan's order, which is undocumented. */
  comments(taskId: string, signal: Signal): Promise<CommentRecord[]>;
  /** Returns the new comment's id. */
  addComment(taskId: string, content: string, signal: Signal): Promise<string>;

  /** The task's attachments of one name. Joan keeps every upload, so there can be several. */
  attachments(taskId: string, filename: string, signal: Signal): Promise<AttachmentRecord[]>;
  /** Returns the new attachment's id. */
  upload(taskId: string, file: Upload, signal: Signal): Promise<string>;
  deleteAttachment(attachmentId: string, signal: Signal): Promise<void>;

  /** REST only, since joan-mcp never gives a file's content. */
  files?: {
    list(taskId: string, signal: Signal): Promise<AttachmentRecord[]>;
    download(attachmentId: string, options: { signal?: Signal; maxBytes?: number }): Promise<Uint8Array>;
  };
  /** REST only. */
  me?(signal: Signal): Promise<UserRecord>;
  /** MCP only. */
  close?(): Promise<void>;
}

/** Whether a list has just the length that a server would cut it to. Joan documents no cap, nor its absence. */
export function looksCapped(length: number): boolean {
  return length === 20 || length === 25 || (length > 0 && length % 50 === 0);
}

export const UUID = "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}";
const ONLY_UUID = new RegExp(`^${UUID}$`);

export function isUuid(text: string): boolean {
  return ONLY_UUID.test(text);
}

/** Reads a few items at a time, so that a large board does not become a burst of requests. A failure ends it. */
export function readEach<Item, Result>(
  items: readonly Item[],
  read: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const limit = pLimit(6);
  return limit.map(items, read).finally(limit.clearQueue);
}
