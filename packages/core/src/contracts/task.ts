/** A column, state or list of a board. */
export interface Column {
  id: string;
  name: string;
}

/** A tag or label that tasks can have. */
export interface Tag {
  id: string;
  name: string;
}

/** How soon a task is wanted. Queues take `urgent` first and `none` last. */
export type Priority = "urgent" | "high" | "medium" | "low" | "none";

/** Someone who has an account on the tracker. */
export interface Person {
  /** The account id, as in `Author.id`. */
  id: string;
  /** The name to show. */
  name: string;
}

/** A card, issue or ticket. Times are ISO 8601 with a zone, by the board's clock. */
export interface Task {
  id: string;
  /** What people call it, such as `ENG-12` or `#12`. */
  key: string;
  url?: string;
  title: string;
  /** Markdown, exactly as the board returns it. Empty when there is none. */
  description: string;
  /** The column's name. */
  column: string;
  /** Where columns are labels: the other column labels that the task has, as after an interrupted move. */
  otherColumns?: string[];
  /** The tags' names. */
  tags: string[];
  priority: Priority;
  createdAt: string;
  /** When the newest of the task's own files was attached, on a tracker where attaching one changes no text. */
  lastAttachedAt?: string;
  /** Done, cancelled, archived or in the trash. */
  closed: boolean;
  /** The account id of whoever filed the task. Their comments are answers even when the board does not trust them. */
  reporterId?: string;
  /** Whoever filed the task, to name or mention. */
  reporter?: Person;
  /** The people to whom the task is assigned. Absent when there are none. */
  assignees?: Person[];
  /** Fewer people can read it than can read the board, so its text is never shown beside another task. */
  restricted?: boolean;
  /** The whole thread, oldest first, if the board could supply it without another request. It is never partial. */
  comments?: Comment[];
}

/** A task to create. */
export interface TaskDraft {
  title: string;
  description: string;
  column: Column;
  tags?: Tag[];
  priority?: Priority;
  /** The id of the task that this one is a part of, for a tracker that must know it from the start. */
  parentId?: string;
  /** Files to attach. Only a board that has `storesFiles` is given any. */
  files?: FileDraft[];
  /** The same for every attempt to create this task. A board that can should create it only once. */
  idempotencyKey?: string;
}

/** Who wrote a comment. */
export interface Author {
  /** The account id. Empty when the board does not tell, and then the author is never one of the `approvers`. */
  id: string;
  name: string;
  email?: string;
  /** An app or integration. Its comments are neither answers nor approvals. */
  bot: boolean;
  /**
   * Whether their footers and commands count. False for a passer-by on a public tracker.
   * The account that the adapter writes as must be trusted, or the agents would not know their own comments.
   */
  trusted: boolean;
  /**
   * True for a trusted author whose right to write the tracker cannot confirm, such as a guest. Their comments count,
   * but they cannot approve unless `workflow.approvers` names them.
   */
  unconfirmed?: boolean;
  /** Whether this is the account that the adapter writes as. Absent when the adapter cannot tell. */
  self?: boolean;
}

/** One comment of a task's thread. */
export interface Comment {
  id: string;
  /** Markdown, as the board returns it. */
  body: string;
  author: Author;
  createdAt: string;
  /** When the text was last changed, if it was and the board tells. */
  editedAt?: string;
  /** The account id of whoever made that edit, if the board tells. An edited comment approves only if its author did. */
  editedBy?: string;
}

/** A comment to post. */
export interface CommentDraft {
  body: string;
  /** The same for every attempt to post this comment. A board that can should post it only once. */
  idempotencyKey: string;
  /** Who is speaking, on a board without accounts. Other boards ignore it. */
  author?: Author;
  /** Files to attach. Only a board that has `storesFiles` is given any. */
  files?: FileDraft[];
}

/** A file to attach to a new task or comment. */
export interface FileDraft {
  name: string;
  bytes: Uint8Array;
}

/** A file that someone attached to a task or to one of its comments. */
export interface Attachment {
  name: string;
  /** The comment that it came with. Absent for a file of the task itself. */
  commentId?: string;
  /** Downloads the file from the tracker. Throws an `invalid` `BoardError` for one that is larger than `maxBytes`. */
  read(options: { maxBytes: number; signal?: AbortSignal }): Promise<Uint8Array>;
}

/** Where a document was stored. */
export interface DocumentRef {
  url?: string;
}

/** A Markdown file attached to a task. */
export interface Document extends DocumentRef {
  content: string;
  /** When the content last changed, by the same clock as the comments. */
  updatedAt: string;
}
