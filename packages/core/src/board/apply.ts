// The one place where a `Write` reaches a board.

import type { Comment, Task } from "../contracts/task.js";
import { InputError, unlessRefused } from "../errors.js";
import { findItems, withTicks } from "../plan/description-block.js";
import { splitFooter } from "../thread/footer.js";
import type { Write } from "../workflow/change.js";
import { rewriteDescription, writeBlock } from "./block.js";
import type { Connection } from "./connection.js";

/** An agent that did not know its own comments would answer them for ever. */
function assertRecognisable({ author, body }: Comment): void {
  if (!author.trusted && !author.self) {
    throw new InputError(
      `The board does not trust ${author.name}, the account that the agents write as, so they would not know their own comments. Give it write access.`,
    );
  }
  if (!splitFooter(body).footer) {
    throw new InputError(
      "The board changed or cut the last line of a comment, so the agents would not know it as their own. Check the adapter with the conformance kit.",
    );
  }
}

/** A write with its column or tag looked up, so that sending it needs no further read. It returns a task that it creates. */
export type PreparedWrite = () => Promise<Task | undefined>;

type Send = (() => Promise<void>) | (() => Promise<Task>);

async function prepare({ board, layout }: Connection, id: string, write: Write): Promise<Send | undefined> {
  switch (write.type) {
    case "put-document":
      return async () => void (await board.documents?.put(id, { name: write.name, content: write.content }));
    case "add-comment": {
      const { body, idempotencyKey } = write;
      return async () => assertRecognisable(await board.addComment(id, { body, idempotencyKey }));
    }
    case "set-description":
      return () => writeBlock(board, id, write.description);
    case "tick": {
      const { key, subtasks } = write;
      return () =>
        rewriteDescription(board, id, (description) =>
          withTicks(description, findItems({ key, description }, subtasks)),
        );
    }
    case "move": {
      const column = await layout.column(write.column);
      return () => board.moveTask(id, column);
    }
    case "add-tag": {
      const tag = await layout.ensureTag(write.tag);
      return () => board.addTag(id, tag);
    }
    case "create-task": {
      const { title, description, priority, idempotencyKey } = write;
      const column = await layout.column(write.column);
      const tags = await Promise.all(write.tags.map((name) => layout.ensureTag(name)));
      return () =>
        board.createTask({ title, description, column, tags, priority, parentId: id, idempotencyKey });
    }
    case "link-task":
      // A link that the tracker refuses is no failure, because the description names the same tasks.
      return async () => void (await unlessRefused(Promise.resolve(board.linkTask?.(write.id, write.link))));
    case "remove-tag": {
      if ((await layout.findTag(write.tag))?.name !== write.tag) layout.forget();
      const name = (await layout.findTag(write.tag))?.name;
      // A team's label and a workspace's can have the same name, and a task does not tell which it has.
      const tags = (await layout.describe()).tags.filter((tag) => tag.name === name);
      if (tags.length === 0) return undefined;
      return async () => {
        for (const tag of tags) await board.removeTag(id, tag);
      };
    }
  }
}

/** Reads can be cancelled and writes cannot, so all reading is done before a change begins. */
export async function prepareWrites(
  connection: Connection,
  id: string,
  writes: Write[],
): Promise<PreparedWrite[]> {
  const prepared: PreparedWrite[] = [];
  for (const write of writes) {
    const send = await prepare(connection, id, write);
    // A tick reads the description again at each try, so repeating it is safe.
    const make = write.type === "tick" ? connection.access.writeUntilDone : connection.access.write;
    if (send) prepared.push(() => make(async () => (await send()) ?? undefined));
  }
  return prepared;
}
