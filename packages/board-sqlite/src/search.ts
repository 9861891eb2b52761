import type { Task, TaskSearch } from "@joan-agents/core";
import type { Database } from "./database.js";
import { type TaskRow, toTask } from "./rows.js";

// The index is temporary, so that a search writes nothing to the file. Each search first catches up with the board.
const INDEX = `
  CREATE VIRTUAL TABLE IF NOT EXISTS temp.words
    USING fts5(title, description, state, content = '', contentless_delete = 1, tokenize = 'porter unicode61');
  CREATE TABLE IF NOT EXISTS temp.indexed AS SELECT 0 AS until;
`;
const BATCH = 1000;
const INDEXED_LENGTH = 20_000;
const TITLE_WEIGHT = 3;

/** These scripts put no space between words, so each character is a token and a word is a phrase. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/gu;

function searchable(text: string): string {
  return text
    .slice(0, INDEXED_LENGTH)
    .replace(/[^\p{L}\p{N}\p{M}]+/gu, " ")
    .replace(UNSPACED, " $& ");
}

function catchUp(database: Database): void {
  database.exec(INDEX);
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

/** Open and closed tasks that hold any of the words, ranked by BM25. */
export function searchTasks(database: Database, { words, limit, onlyClosed }: TaskSearch): Task[] {
  if (words.length === 0) return [];
  catchUp(database);
  const anyWord = `{title description}: (${words.map((word) => `"${searchable(word)}"`).join(" OR ")})`;
  return database
    .all<TaskRow>(
      `SELECT tasks.* FROM tasks JOIN (
         SELECT rowid AS found, bm25(words, ${TITLE_WEIGHT}, 1, 0) AS score FROM words WHERE words MATCH ?
         ORDER BY score LIMIT ?
       ) ON position = found ORDER BY score`,
      onlyClosed ? `state: closed AND ${anyWord}` : anyWord,
      limit,
    )
    .map(toTask);
}
