import type {
  Attachment,
  Author,
  Column,
  Comment,
  CommentDraft,
  Document,
  DocumentRef,
  Priority,
  Tag,
  Task,
  TaskDraft,
} from "./task.js";

/** The last argument of each board method. */
export interface CallOptions {
  signal?: AbortSignal;
}

/** The last argument of `Board.setBlock`. */
interface SetBlockOptions extends CallOptions {
  /** Call it with a person's name if the write may have replaced their edit, and the adapter cannot restore it. */
  onOverwrite?(editor: string): void;
}

/** Which open tasks to list. */
export interface TaskQuery {
  /** Only tasks in one of these columns. All columns when absent. */
  columns?: Column[];
  /** Only tasks that have this tag. */
  tag?: Tag;
  /** The caller will read the threads, so set `Task.comments` if that saves requests. */
  withComments?: boolean;
}

/** What a board can hold. Lengths count UTF-16 units, as `String.length` does. */
export interface BoardLimits {
  /** At least 2,000. */
  commentLength: number;
  descriptionLength: number;
  /** The least time between two writes. The runner keeps to it. */
  writeIntervalMs?: number;
}

/** Markdown files attached to tasks, one for each name. */
export interface Documents {
  /** Attaches the document, or replaces the one of that name. */
  put(
    taskId: string,
    document: { name: string; content: string },
    options?: CallOptions,
  ): Promise<DocumentRef>;
  /**
   * Only for a board on which only trusted people can write documents, since what it returns is handed over.
   * Without this, the whole plan also goes into the thread and is read from there.
   */
  get?(taskId: string, name: string, options?: CallOptions): Promise<Document | undefined>;
}

/** A task's links in the tracker, as ids. Tasks outside this board are left out. */
export interface Relations {
  parent?: string;
  children: string[];
  /** The tasks that must be finished first, closed ones too. */
  blockers: string[];
}

/** A link from one task to another. */
export interface TaskLink {
  /** `parent` makes the other task this one's parent, and `blocker` makes it block this one. */
  kind: "parent" | "blocker";
  taskId: string;
}

/** A search for tasks like another. */
export interface TaskSearch {
  /** Letters and digits only, the most distinctive first. A task matches if it contains any of them. */
  words: string[];
  limit: number;
  /** Leaves out open tasks, which on a busy board would fill the limit. */
  onlyClosed?: boolean;
  /** The caller needs only matches in titles and descriptions, so the board need not search comments. */
  skipComments?: boolean;
}

/** What a board's feed of changes answers. It only prompts fresh reads, so it holds no task data. */
export interface Changes {
  /** In any order. Repeats and tasks that did not change do no harm, but each costs a read. */
  taskIds: string[];
  /**
   * The time of the newest change, or else the tracker's time when it began to answer. ISO 8601, by the tracker's clock
   * and as precise as its timestamps. It can be absent when no task is listed.
   */
  asOf?: string;
}

/** A verified webhook delivery. It only prompts a fresh read, so it holds no task data. */
export interface WebhookEvent {
  /** Empty for a delivery that is about no task of this board. */
  taskIds: string[];
  /** The same when the tracker delivers this event again. */
  deliveryId?: string;
  /** A title or description was edited, and its author may still be typing. */
  textEdited?: boolean;
}

/** Something about the set-up that `doctor` should tell the user. */
export interface Finding {
  level: "warning" | "error";
  message: string;
  remedy: string;
}

/**
 * A tracker. An adapter only translates: it holds no workflow rule and never retries. It gives each request a
 * time-out, and throws a `BoardError` for every failure, so that no failure is mistaken for an empty board.
 */
export interface Board {
  /** Names this board among all others, such as `linear:ENG`. Locks and queues are keyed by it. */
  readonly id?: string;
  readonly limits: BoardLimits;
  /** True when `Author.id` is always empty, so that nobody could be recognised as one of the `approvers`. */
  readonly hidesAuthorIds?: boolean;
  /** True when people who may not approve, such as guests, can set tags. A tag then never approves a plan. */
  readonly guestsCanTag?: boolean;
  /** True when the tracker returns Markdown as it was saved. Otherwise, changes that trackers are known to make are ignored. */
  readonly keepsMarkdown?: boolean;
  /** True when the tracker stores an HTML comment without showing it. The agents then hide their footers in one. */
  readonly hidesHtmlComments?: boolean;
  /** True when the tasks are kept on this machine, so that reading them often costs nothing. */
  readonly local?: boolean;
  /** True when `Task.priority` is read from tags, as `labelColumns` does. It is then set by changing those. */
  readonly priorityInTags?: boolean;
  /** True when `createTask` and `addComment` store their drafts' `files`, for `listAttachments` to return. */
  readonly storesFiles?: boolean;

  /** All columns, in board order, and all tags. The caller matches names. */
  describe(options?: CallOptions): Promise<{ columns: Column[]; tags: Tag[] }>;
  /** Creates columns and tags by name. */
  create(missing: { columns: string[]; tags: string[] }, options?: CallOptions): Promise<void>;

  /** Every open task that matches, from every page, in any order. */
  listTasks(query: TaskQuery, options?: CallOptions): AsyncIterable<Task>;
  /** A task by its id, or by its key where the board can. `undefined` only when it is really gone. */
  getTask(id: string, options?: CallOptions): Promise<Task | undefined>;
  createTask(draft: TaskDraft, options?: CallOptions): Promise<Task>;
  editTask(id: string, text: { title?: string; description?: string }, options?: CallOptions): Promise<void>;
  moveTask(id: string, column: Column, options?: CallOptions): Promise<void>;
  /** Leaves other tags alone. Succeeds when the task already has the tag. */
  addTag(id: string, tag: Tag, options?: CallOptions): Promise<void>;
  /** Leaves other tags alone. Succeeds when the task does not have the tag. */
  removeTag(id: string, tag: Tag, options?: CallOptions): Promise<void>;

  /** The whole thread, oldest first. */
  listComments(id: string, options?: CallOptions): Promise<Comment[]>;
  addComment(id: string, draft: CommentDraft, options?: CallOptions): Promise<Comment>;

  /** For a tracker with accounts: the one that the adapter writes as, described as it is on its own comments. */
  account?(options?: CallOptions): Promise<Author>;
  /**
   * For a tracker with notifications: the Markdown that notifies one person when it stands in a comment. `account` is an
   * account id or an e-mail address. Resolves with `undefined` for a group, for the adapter's own account, and for
   * anyone whom the adapter cannot identify or notify.
   */
  mention?(account: string, options?: CallOptions): Promise<string | undefined>;
  /**
   * The line of a pull request's description that closes this task at the merge, such as `Closes #12`. Pass
   * `fromOtherRepository` unless the pull request is in the repository that holds the board.
   */
  closingLine?(task: Task, where?: { fromOtherRepository?: boolean }): string;
  /**
   * The files that people attached to this task and to these comments, in that order. The files of other comments are
   * left out. Only files that the tracker itself stores are listed, and never an address that a text merely contains.
   */
  listAttachments?(task: Task, comments: readonly Comment[], options?: CallOptions): Promise<Attachment[]>;
  /** For a board on which the agents can attach their plan to a task. */
  readonly documents?: Documents;
  /**
   * For a tracker that can filter by time: the tasks that were created, edited, moved, tagged, closed or commented on
   * at or after `since`, in any column. Without `since`, only `asOf` is wanted, from one request. `undefined` asks for
   * a full read. The runner adds the overlap, and reads everything now and then for changes that a feed misses.
   */
  listChanges?(since: string | undefined, options?: CallOptions): Promise<Changes | undefined>;
  /**
   * Reads the description, passes its Markdown to `rewrite`, and stores the result. `rewrite` may throw. The agents
   * change descriptions only through this, if it is there. Offer it when the tracker can protect a simultaneous edit,
   * with a transaction, a version number or an edit history, and throw `unavailable` when there was one. Offer it too
   * when descriptions hold more than Markdown, such as images and mentions, and store only what `rewrite` changed.
   */
  setBlock?(id: string, rewrite: (description: string) => string, options?: SetBlockOptions): Promise<void>;
  /** For a tracker that links tasks. */
  getRelations?(id: string, options?: CallOptions): Promise<Relations>;
  /** Succeeds when the link exists. Resolves with false when the tracker cannot hold such a link. */
  linkTask?(id: string, link: TaskLink, options?: CallOptions): Promise<boolean>;
  /** For a tracker that can search: this board's tasks, closed ones too, the best matches first. */
  searchTasks?(search: TaskSearch, options?: CallOptions): Promise<Task[]>;
  /** Closes a task at a person's request. The agents never call it. Succeeds when the task is closed already. */
  closeTask?(id: string, options?: CallOptions): Promise<void>;
  /** Changes a task's priority at a person's request. */
  setPriority?(id: string, priority: Priority, options?: CallOptions): Promise<void>;
  /**
   * For a tracker with limits that `limits` cannot express: throws `invalid` for a title or description that
   * `createTask` would refuse. It sends no request, so that an import can check every row before it writes one.
   */
  checkText?(text: { title: string; description: string }): void;
  /** For a board that lets the caller choose ids: creates all tasks or none, and skips ids that it already has. */
  importTasks?(drafts: (TaskDraft & { id: string })[], options?: CallOptions): Promise<{ imported: number }>;
  /** Verifies a delivery. Throws `auth` for a wrong signature or a stale delivery, and `invalid` for a bad body. */
  parseWebhook?(request: Request): Promise<WebhookEvent>;
  /** For a board that can notice changes by itself: yields the changed tasks until the signal aborts. */
  watch?(options: { signal: AbortSignal }): AsyncIterable<WebhookEvent>;
  /** For a tracker on which strangers may be able to add tasks: whether they can. `init` then sets `onlyTag`. */
  isPublic?(options?: CallOptions): Promise<boolean>;
  /**
   * For a tracker that also hosts code: the web and clone addresses of the repository that this board belongs to.
   * Empty when some readers of the board cannot read that code, so that quoting it in a comment would leak it.
   */
  repositoryUrls?(options?: CallOptions): Promise<string[]>;
  /** Checks that only this tracker needs, for `doctor`. */
  diagnose?(options?: CallOptions): Promise<Finding[]>;
  close?(): Promise<void>;
}
