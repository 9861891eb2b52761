import { failedWith } from "../../adapter/failures.js";
import type { Attachment, Comment, FileDraft } from "../../contracts/task.js";
import { ensure, failureOf, show, skip } from "../check.js";
import { type Check, type Harness, uniqueWord } from "../harness.js";

const LOG: FileDraft = { name: "server.log", bytes: Buffer.from("导出 failed\r\n") };
const IMAGE: FileDraft = {
  name: "screen.png",
  bytes: Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)),
};
const DESCRIPTION = "![This is not an attachment](https://files.invalid/other.png)";

/** Creates a task that has the log, and a comment that has the image if the tracker's comments can have files. */
async function addTaskWithFiles({
  board,
  options,
  add,
}: Harness): Promise<{ id: string; files: FileDraft[] }> {
  if (board.storesFiles) {
    const { id } = await add({ description: DESCRIPTION, files: [LOG] });
    await board.addComment(id, { body: "See the image", idempotencyKey: uniqueWord(), files: [IMAGE] });
    return { id, files: [LOG, IMAGE] };
  }
  if (!options.attach) skip("the attach option was not given");
  const { id } = await add({ description: DESCRIPTION });
  await options.attach(id, LOG, "task");
  return { id, files: (await options.attach(id, IMAGE, "comment")) === false ? [LOG] : [LOG, IMAGE] };
}

/** For a board that has `listAttachments`. */
export const attachmentCheck: Check = {
  name: "attachments",
  async run(harness) {
    const { id, files } = await addTaskWithFiles(harness);
    const [task, thread] = [await harness.read(id), await harness.thread(id)];

    async function list(comments: Comment[], expected: FileDraft[]): Promise<Attachment[]> {
      const attachments = (await harness.board.listAttachments?.(task, comments)) ?? [];
      const found = show(attachments.map(({ name, commentId }) => [name, commentId]));
      const wanted = show(
        expected.map((file) => [file.name, file === IMAGE ? thread.at(-1)?.id : undefined]),
      );
      ensure(
        found === wanted,
        `listAttachments gave the names and comment ids ${found}, and should give ${wanted}.`,
        "List the task's own files, and then those of the given comments only. Leave out links to other hosts.",
      );
      return attachments;
    }

    await list([], [LOG]);
    const attachments = await list(thread, files);
    for (const [index, { name, bytes }] of files.entries()) {
      const attachment = attachments[index] as Attachment;
      ensure(
        Buffer.from(bytes).equals(await attachment.read({ maxBytes: bytes.length })),
        `The content of ${name} came back changed.`,
        "Return the file's bytes, without decoding them as text.",
      );
      const failure = await failureOf(() => attachment.read({ maxBytes: bytes.length - 1 }));
      ensure(
        failedWith(failure, "invalid"),
        `Reading ${name} with too small a maxBytes ${failure ? `threw ${show(failure)}` : "succeeded"}.`,
        'Stop the download at maxBytes, and throw an "invalid" BoardError, as `http.download` does.',
      );
    }
  },
};
