import type { Comment } from "../contracts/task.js";
import { InputError } from "../errors.js";
import { readSigned } from "../thread/footer.js";
import type { Write } from "../workflow/change.js";
import type { Connection } from "./connection.js";

/** An agent that did not know its own comments would answer them for ever. */
function assertRecognisable({ author, body }: Comment): void {
  if (!author.trusted) {
    throw new InputError(
      `The board does not trust ${author.name}, the account that the agents write as, so they would not know their own comments. Give it write access.`,
    );
  }
  if (!readSigned(body).footer) {
    throw new InputError(
      "The board changed or cut the last line of a comment, so the agents would not know it as their own. Check the adapter with the conformance kit.",
    );
  }
}

/** Makes one write. */
export async function applyWrite(
  { board, access, layout }: Connection,
  id: string,
  write: Write,
): Promise<void> {
  switch (write.type) {
    case "put-document":
      await access.write(async () => board.documents?.put(id, { name: write.name, content: write.content }));
      return;
    case "add-comment": {
      const { body, idempotencyKey } = write;
      return assertRecognisable(await access.write(() => board.addComment(id, { body, idempotencyKey })));
    }
    case "set-description":
      return access.write(() => board.editTask(id, { description: write.description }));
    case "move": {
      const column = await layout.column(write.column);
      return access.write(() => board.moveTask(id, column));
    }
    case "add-tag": {
      const tag = await layout.ensureTag(write.tag);
      return access.write(() => board.addTag(id, tag));
    }
    case "remove-tag": {
      if (!(await layout.findTag(write.tag))) layout.forget();
      const tag = await layout.findTag(write.tag);
      if (tag) await access.write(() => board.removeTag(id, tag));
    }
  }
}
