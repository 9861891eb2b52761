import {
  type Author,
  type Board,
  BoardError,
  type Comment,
  type Document,
  type FileDraft,
  type Task,
} from "@joan-agents/core";
import { fileTooLarge } from "@joan-agents/core/adapter";

/** The options of `memoryBoard`. */
export interface MemoryBoardOptions {
  /** By default To Do, Analyse and Development. */
  columns?: string[];
}

interface Card {
  task: Task;
  /** By idempotency key, oldest first. */
  comments: Map<string, Comment>;
  documents: Map<string, Document>;
  /** By the id of the comment that they came with. The task's own are under `undefined`. */
  files: Map<string | undefined, FileDraft[]>;
  changedAt: string;
}

const owner: Author = { id: "owner", name: "owner", bot: false, trusted: true };
const named = (name: string): { id: string; name: string } => ({ id: name, name });

/** A board that lives in this process. It hands out copies, as a real tracker would. */
export function memoryBoard(options: MemoryBoardOptions = {}): Board {
  const columns = new Set(options.columns ?? ["To Do", "Analyse", "Development"]);
  const tags = new Set<string>();
  const cards = new Map<string, Card>();
  const idsByKey = new Map<string | undefined, string>();

  // No two times are equal, so an edit is always clearly before or after an approval.
  let lastTime = 0;
  function now(): string {
    lastTime = Math.max(lastTime + 1, Date.now());
    return new Date(lastTime).toISOString();
  }

  function card(id: string): Card {
    const found = cards.get(id);
    if (!found) throw new BoardError("not-found", `There is no task ${id}.`);
    return found;
  }

  function change(id: string): Card {
    return Object.assign(card(id), { changedAt: now() });
  }

  return {
    limits: { commentLength: 65_536, descriptionLength: 2 ** 21 },
    keepsMarkdown: true,
    hidesHtmlComments: true,
    storesFiles: true,

    async describe() {
      return { columns: [...columns].map(named), tags: [...tags].map(named) };
    },
    async create(missing) {
      for (const name of missing.columns) columns.add(name);
      for (const name of missing.tags) tags.add(name);
    },

    async *listTasks(query) {
      for (const { task } of cards.values()) {
        const inColumn = query.columns?.some(({ name }) => name === task.column) ?? true;
        const hasTag = !query.tag || task.tags.includes(query.tag.name);
        if (!task.closed && inColumn && hasTag) yield structuredClone(task);
      }
    },
    async listChanges(since) {
      const changed = [...cards.values()].filter(
        ({ changedAt }) => since !== undefined && changedAt >= since,
      );
      return { taskIds: changed.map(({ task }) => task.id), asOf: new Date(lastTime).toISOString() };
    },
    async getTask(id) {
      return structuredClone(cards.get(id)?.task);
    },
    async createTask(draft) {
      const known = idsByKey.get(draft.idempotencyKey);
      if (known) return structuredClone(card(known).task);
      const id = String(cards.size + 1);
      if (draft.idempotencyKey) idsByKey.set(draft.idempotencyKey, id);
      const task: Task = {
        id,
        key: `#${id}`,
        title: draft.title,
        description: draft.description,
        column: draft.column.name,
        tags: draft.tags?.map(({ name }) => name) ?? [],
        priority: draft.priority ?? "none",
        createdAt: now(),
        closed: false,
      };
      const files = new Map([[undefined, structuredClone(draft.files ?? [])]]);
      cards.set(id, { task, comments: new Map(), documents: new Map(), files, changedAt: task.createdAt });
      return structuredClone(task);
    },
    async editTask(id, text) {
      const { task } = change(id);
      task.title = text.title ?? task.title;
      task.description = text.description ?? task.description;
    },
    async moveTask(id, column) {
      change(id).task.column = column.name;
    },
    async setPriority(id, priority) {
      change(id).task.priority = priority;
    },
    async closeTask(id) {
      change(id).task.closed = true;
    },
    async searchTasks({ words, limit, onlyClosed, skipComments }) {
      const matches = [...cards.values()].map(({ task, comments }) => {
        const bodies = skipComments ? [] : [...comments.values()].map(({ body }) => body);
        const text = [task.title, task.description, ...bodies].join(" ").toLowerCase();
        return { task, count: words.filter((word) => text.includes(word.toLowerCase())).length };
      });
      const best = matches
        .filter(({ task, count }) => count > 0 && (task.closed || !onlyClosed))
        .sort((a, b) => b.count - a.count);
      return best.slice(0, limit).map(({ task }) => structuredClone(task));
    },
    async addTag(id, tag) {
      const { task } = change(id);
      if (!task.tags.includes(tag.name)) task.tags.push(tag.name);
    },
    async removeTag(id, tag) {
      const { task } = change(id);
      task.tags = task.tags.filter((name) => name !== tag.name);
    },

    async listComments(id) {
      return structuredClone([...card(id).comments.values()]);
    },
    async addComment(id, { body, idempotencyKey, author = owner, files = [] }) {
      const { comments, files: attached } = change(id);
      const comment = comments.get(idempotencyKey) ?? {
        id: `${id}-${comments.size + 1}`,
        body,
        author,
        createdAt: now(),
      };
      comments.set(idempotencyKey, comment);
      attached.set(comment.id, structuredClone(files));
      return structuredClone(comment);
    },
    async listAttachments(task, comments) {
      return [undefined, ...comments.map(({ id }) => id)].flatMap((commentId) =>
        (card(task.id).files.get(commentId) ?? []).map(({ name, bytes }) => ({
          name,
          commentId,
          async read({ maxBytes }) {
            if (bytes.length > maxBytes) throw fileTooLarge(maxBytes);
            return bytes.slice();
          },
        })),
      );
    },

    documents: {
      async put(id, { name, content }) {
        change(id).documents.set(name, { content, updatedAt: now() });
        return {};
      },
      async get(id, name) {
        return structuredClone(card(id).documents.get(name));
      },
    },
  };
}
