import type { Documents } from "@joan-agents/core";
import type { BoardFile } from "./file.js";
import { isoTime, placeOf, touch } from "./rows.js";

export function documentsIn(file: BoardFile): Documents {
  return {
    async put(id, { name, content }) {
      file.write((database) => {
        const place = placeOf(database, id);
        database.run(
          `INSERT INTO documents (task, name, updated_at, content) VALUES (?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET updated_at = excluded.updated_at, content = excluded.content
           WHERE content != excluded.content`,
          place.position,
          name,
          touch(database, place),
          content,
        );
      });
      return {};
    },
    async get(id, name) {
      const row = file.read((database) =>
        database.get<{ content: string; updated_at: number }>(
          "SELECT content, updated_at FROM documents WHERE task = ? AND name = ?",
          placeOf(database, id).position,
          name,
        ),
      );
      return row && { content: row.content, updatedAt: isoTime(row.updated_at) };
    },
  };
}
