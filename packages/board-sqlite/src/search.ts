import type { Task, TaskSearch } from "@joan-agents/core";
import type { Database } from "./database.js";
import { type CommentRow, type TaskRow, toTask } from "./rows.js";

// The index is temporary, so that a search writes nothing to the file. Each search first catches up with the board.
const INDEX = `
  CREATE VIRTUAL TABLE IF NOT EXISTS temp.words
    USING fts5(title, description, state, content = '', contentless_delete = 1, tokenize = 'porter unicode61');
  CREATE VIRTUAL TABLE IF NOT EXISTS temp.comment_words
    USING fts5(body, content = '', tokenize = 'porter unicode61');
  CREATE TABLE IF NOT EXISTS temp.indexed AS SELECT 0 AS until, 0 AS last_comment;
`;
const BATCH = 1000;
const INDEXED_LENGTH = 20_000;
const TITLE_WEIGHT = 3;
const COMMENT_WEIGHT = 0.5;

/** These scripts put no space between words, so each character is a token and a word is a phrase. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/gu;

function searchable(text: string): string {
  return text
    .slice(0, INDEXED_LENGTH)
    .replace(/[^\p{L}\p{N}\p{M}]+/gu, " ")
    .replace(UNSPACED, " $& ");
}

function indexTasks(database: Database): void {
  for (;;) {
    // No two changes have the same time.
    const rows = database.all<TaskRow & { changed_at: number }>(
      "SELECT * FROM tasks WHERE changed_at > (SELECT until FROM indexed) ORDER BY changed_at LIMIT ?",
      BATCH,
    );
    const last = rows.at(-1);
    if (!last) return;
    for (const { position, title, description, closed_at } of rows) {
      database.run(
        "INSERT OR REPLACE INTO words (rowid, title, description, state) VALUES (?, ?, ?, ?)",
        position,
        searchable(title),
        searchable(description),
        closed_at ? "closed" : "",
      );
    }
    database.run("UPDATE indexed SET until = ?", last.changed_at);
  }
}

/** Comments are never edited or deleted, so only new ones need indexing. */
function indexComments(database: Database): void {
  for (;;) {
    const rows = database.all<CommentRow>(
      "SELECT * FROM comments WHERE position > (SELECT last_comment FROM indexed) ORDER BY position LIMIT ?",
      BATCH,
    );
    const last = rows.at(-1);
    if (!last) return;
    for (const { position, body } of rows) {
      database.run("INSERT INTO comment_words (rowid, body) VALUES (?, ?)", position, searchable(body));
    }
    database.run("UPDATE indexed SET last_comment = ?", last.position);
  }
}

/** BM25 gives a better match a lower score. */
interface Match {
  task: number;
  score: number;
}

function matchesInTasks(database: Database, anyWord: string, { limit, onlyClosed }: TaskSearch): Match[] {
  indexTasks(database);
  return database.all(
    `SELECT rowid AS task, bm25(words, ${TITLE_WEIGHT}, 1, 0) AS score FROM words WHERE words MATCH ?
     ORDER BY score LIMIT ?`,
    `${onlyClosed ? "state: closed AND " : ""}{title description}: (${anyWord})`,
    limit,
  );
}

function matchesInComments(database: Database, anyWord: string, { limit, onlyClosed }: TaskSearch): Match[] {
  indexComments(database);
  return database.all(
    `SELECT task, min(rank) * ${COMMENT_WEIGHT} AS score FROM comment_words
     JOIN comments ON comments.position = comment_words.rowid JOIN tasks ON tasks.position = task
     WHERE comment_words MATCH ? ${onlyClosed ? "AND closed_at IS NOT NULL" : ""}
     GROUP BY task ORDER BY score LIMIT ?`,
    anyWord,
    limit,
  );
}

/** Open and closed tasks that contain any of the words. Each is ranked by its own text or by its best comment. */
export function searchTasks(database: Database, search: TaskSearch): Task[] {
  if (search.words.length === 0) return [];
  database.exec(INDEX);
  const anyWord = search.words.map((word) => `"${searchable(word)}"`).join(" OR ");
  const matches = [
    ...matchesInTasks(database, anyWord, search),
    ...(search.skipComments ? [] : matchesInComments(database, anyWord, search)),
  ];
  const best = new Set(matches.sort((a, b) => a.score - b.score).map(({ task }) => task));
  return [...best]
    .slice(0, search.limit)
    .flatMap((position) => database.all<TaskRow>("SELECT * FROM tasks WHERE position = ?", position))
    .map(toTask);
}
