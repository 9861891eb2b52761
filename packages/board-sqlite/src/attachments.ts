import type { Attachment, Board, FileDraft } from "@joan-agents/core";
import { fileTooLarge } from "@joan-agents/core/adapter";
import type { Database } from "./database.js";
import type { BoardFile } from "./file.js";
import { type Place, placeOf } from "./rows.js";

interface AttachmentRow {
  position: number;
  comment: number | null;
  name: string;
  size: number;
}

/** `comment` is the position of the comment that the files came with, or null for the task's own. */
export function insertFiles(
  database: Database,
  task: Place,
  comment: number | null,
  files: FileDraft[] = [],
): void {
  for (const { name, bytes } of files) {
    database.run(
      "INSERT INTO attachments (task, comment, name, bytes) VALUES (?, ?, ?, coalesce(?, x''))",
      task.position,
      comment,
      name,
      bytes,
    );
  }
}

export function attachmentsIn(file: BoardFile): NonNullable<Board["listAttachments"]> {
  const toAttachment = ({ position, comment, name, size }: AttachmentRow): Attachment => ({
    name,
    commentId: comment?.toString(),
    async read({ maxBytes }) {
      if (size > maxBytes) throw fileTooLarge(maxBytes);
      const row = file.read((database) =>
        database.get<{ bytes: Uint8Array }>("SELECT bytes FROM attachments WHERE position = ?", position),
      );
      return row?.bytes ?? new Uint8Array();
    },
  });

  return async (task, comments) => {
    const wanted = new Set([undefined, ...comments.map(({ id }) => id)]);
    const rows = file.read((database) =>
      database.all<AttachmentRow>(
        "SELECT position, comment, name, length(bytes) AS size FROM attachments WHERE task = ? ORDER BY position",
        placeOf(database, task.id).position,
      ),
    );
    return rows.map(toAttachment).filter(({ commentId }) => wanted.has(commentId));
  };
}
