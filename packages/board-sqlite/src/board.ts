import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Author, Board } from "@joan-agents/core";
import { attachmentsIn, insertFiles } from "./attachments.js";
import { listChanges } from "./changes.js";
import { documentsIn } from "./documents.js";
import { openFile, takeTimes } from "./file.js";
import { listTasks } from "./list.js";
import {
  addNames,
  type CommentRow,
  checkColumn,
  checkLength,
  createTask,
  editText,
  findByKey,
  findTask,
  insertTask,
  LIMITS,
  placeOf,
  tagsOf,
  threadOf,
  toComment,
  toTask,
  touch,
} from "./rows.js";
import { searchTasks } from "./search.js";
import { watchChanges } from "./watch.js";

/** The options of `sqliteBoard`. */
export interface SqliteBoardOptions {
  /** The file. It is created, with its folder, if it does not exist. */
  path: string;
  /** The columns of a new board. By default To Do, Analyse and Development. */
  columns?: string[];
}

const owner: Author = { id: "owner", name: "owner", bot: false, trusted: true };

/** Writes of text wait for the disk. Moves and tags need not: if a power cut undoes one, the next pass makes it again. */
const NOT_DURABLE = { durable: false };

/** A board in one SQLite file, which several processes of one machine can share. */
export function sqliteBoard(options: SqliteBoardOptions): Board {
  const path = resolve(options.path);
  const columns = options.columns ?? ["To Do", "Analyse", "Development"];
  const file = openFile(path, (database) => addNames(database, "columns", columns));

  function setTag(id: string, name: string, wanted: boolean): void {
    file.write((database) => {
      const place = placeOf(database, id);
      const tags = tagsOf(place);
      if (tags.includes(name) === wanted) return;
      if (wanted) addNames(database, "tags", [name]);
      const next = wanted ? [...tags, name] : tags.filter((tag) => tag !== name);
      database.run("UPDATE tasks SET tags = ? WHERE id = ?", JSON.stringify(next), id);
      touch(database, place);
    }, NOT_DURABLE);
  }

  return {
    id: `sqlite:${realpathSync(path)}`,
    limits: { ...LIMITS },
    keepsMarkdown: true,
    hidesHtmlComments: true,
    local: true,
    storesFiles: true,

    async describe() {
      return file.read((database) => {
        const list = (table: string): { id: string; name: string }[] =>
          database
            .all<{ name: string }>(`SELECT name FROM ${table} ORDER BY position`)
            .map(({ name }) => ({ id: name, name }));
        return { columns: list("columns"), tags: list("tags") };
      });
    },
    async create(missing) {
      file.write((database) => {
        addNames(database, "columns", missing.columns);
        addNames(database, "tags", missing.tags);
      });
    },

    listTasks: (query) => listTasks(file, query),
    listChanges: async (since) => file.read((database) => listChanges(database, since)),
    async getTask(id) {
      return file.read((database) => {
        const row = findTask(database, id) ?? findTask(database, id.replace(/^#(?=\d+$)/, ""));
        return row && { ...toTask(row), comments: threadOf(database, row) };
      });
    },
    async createTask(draft) {
      return file.write((database) => {
        const known = draft.idempotencyKey !== undefined && findByKey(database, draft.idempotencyKey);
        if (known) return toTask(known);
        const row = createTask(database, draft);
        insertFiles(database, row, null, draft.files);
        return toTask(row);
      });
    },
    async closeTask(id) {
      file.write((database) => {
        const place = placeOf(database, id);
        if (findTask(database, id)?.closed_at) return;
        database.run("UPDATE tasks SET closed_at = ? WHERE id = ?", touch(database, place), id);
      });
    },
    async setPriority(id, priority) {
      file.write((database) => {
        const place = placeOf(database, id);
        database.run("UPDATE tasks SET priority = ? WHERE id = ?", priority, id);
        touch(database, place);
      }, NOT_DURABLE);
    },
    searchTasks: async (search) => file.read((database) => searchTasks(database, search)),
    async importTasks(drafts) {
      return file.write((database) => {
        const first = takeTimes(database, drafts.length);
        return {
          imported: drafts.filter((draft, index) => insertTask(database, draft, first + index)).length,
        };
      });
    },
    editTask: async (id, text) => file.write((database) => editText(database, id, text)),
    async setBlock(id, rewrite) {
      // The read and the write are one transaction, so no edit or tick can come between them.
      file.write((database) =>
        editText(database, id, { description: rewrite(findTask(database, id)?.description ?? "") }),
      );
    },
    async moveTask(id, column) {
      file.write((database) => {
        const place = placeOf(database, id);
        if (place.column_name === column.name) return;
        checkColumn(database, column.name);
        database.run("UPDATE tasks SET column_name = ? WHERE id = ?", column.name, id);
        touch(database, place);
      }, NOT_DURABLE);
    },
    addTag: async (id, tag) => setTag(id, tag.name, true),
    removeTag: async (id, tag) => setTag(id, tag.name, false),

    async listComments(id) {
      return file.read((database) => threadOf(database, placeOf(database, id)));
    },
    account: async () => owner,

    async addComment(id, { body, idempotencyKey, author = owner, files }) {
      checkLength("comment", body);
      return file.write((database) => {
        const place = placeOf(database, id);
        const key = [place.position, idempotencyKey];
        const known = database.get<CommentRow>(
          "SELECT * FROM comments WHERE task = ? AND idempotency_key = ?",
          ...key,
        );
        if (known) return toComment(known);
        const row = database.get<CommentRow>(
          `INSERT INTO comments (task, idempotency_key, author, created_at, body)
           VALUES (?, ?, ?, ?, ?) RETURNING *`,
          ...key,
          JSON.stringify(author),
          touch(database, place),
          body,
        ) as CommentRow;
        insertFiles(database, place, row.position, files);
        return toComment(row);
      });
    },

    listAttachments: attachmentsIn(file),
    documents: documentsIn(file),
    watch: ({ signal }) => watchChanges(file, signal),
    close: async () => file.close(),
  };
}
