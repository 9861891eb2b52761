// Downloads the files that people attached to a task, and keeps those that a model can read.
import { imageDimensionsFromData } from "image-dimensions";
import type { Connection } from "../board/connection.js";
import { decodeText } from "../config/decode.js";
import type { Brief, BriefAttachment } from "../contracts/agent.js";
import type { Attachment, Comment } from "../contracts/task.js";
import { BoardError, unlessRefused } from "../errors.js";
import { maskSecrets } from "../secrets.js";
import type { TaskState } from "../workflow/state.js";

/** Above 20 images, Anthropic's limit on their size falls to 2,000 pixels a side. */
const MAX_FILES = 20;
/** Files past `MAX_FILES` are only named, up to this many in all. */
const MAX_LISTED = 50;
const MAX_FILE_BYTES = 20_000_000;
/** In base64, these stay under Anthropic's limits of 10 MB for an image and 32 MB for a request. */
const MAX_IMAGE_BYTES = { each: 7_000_000, total: 20_000_000 };
const MAX_IMAGE_SIDE = 8000;
const MAX_TEXT_LENGTH = 100_000;
const IMAGE_TYPES = ["png", "jpeg", "gif", "webp"] as const;

type Content = Pick<BriefAttachment, "text" | "image" | "problem">;

/** A log's error is usually at its start or its end, so the middle is what is left out. */
function shorten(text: string): string {
  const extra = text.length - MAX_TEXT_LENGTH;
  if (extra <= 0) return text;
  const half = MAX_TEXT_LENGTH / 2;
  return `${text.slice(0, half)}\n[… ${extra} characters left out …]\n${text.slice(-half)}`;
}

/** The bytes tell what a file is. Its name does not, and many pasted screenshots have none. */
function contentOf(name: string, bytes: Buffer, maxImageBytes: number): Content {
  const size = imageDimensionsFromData(bytes);
  const type = IMAGE_TYPES.find((each) => each === size?.type);
  if (size && type) {
    if (Math.max(size.width, size.height) > MAX_IMAGE_SIDE)
      return { problem: `The picture is over ${MAX_IMAGE_SIDE} pixels wide or high.` };
    if (bytes.length > maxImageBytes) return { problem: "The picture is too large to send." };
    const pixels = size.width * size.height;
    return { image: { name, mediaType: `image/${type}`, data: bytes.toString("base64"), pixels } };
  }
  try {
    // Masking comes first, since a secret that is cut in two is no longer recognised.
    return { text: shorten(maskSecrets(decodeText(bytes))) };
  } catch {
    return { problem: "It is neither UTF-8 text nor a PNG, JPEG, GIF or WebP picture." };
  }
}

/** A file that cannot be downloaded must not hold up its task, so the failure is returned. */
async function download({ access }: Connection, file: Attachment): Promise<Buffer | BoardError> {
  try {
    return Buffer.from(await access.read(({ signal }) => file.read({ maxBytes: MAX_FILE_BYTES, signal })));
  } catch (error) {
    if (error instanceof BoardError) return error;
    throw error;
  }
}

/** The task's own files, and then those of the team's and the reporter's comments, newest comment first. */
export async function listAttachedFiles(
  { board, access, workflow }: Connection,
  { task, thread }: TaskState,
): Promise<{ file: Attachment; comment: Comment | undefined }[]> {
  if (!workflow.attachments || !board.listAttachments) return [];
  // A comment with no words of its own still brings its files.
  const comments = thread.events.flatMap((event) =>
    event.type === "person" && event.role !== "outsider" ? event.comment : [],
  );
  const listing = access.read(async (options) => board.listAttachments?.(task, comments, options));
  const listed = (await unlessRefused(listing)) ?? [];
  return [undefined, ...comments.toReversed()].flatMap((comment) =>
    listed.filter(({ commentId }) => commentId === comment?.id).map((file) => ({ file, comment })),
  );
}

/** The limits drop the last files of the list, which are those of the oldest comments. */
async function readAttachments(connection: Connection, state: TaskState): Promise<BriefAttachment[]> {
  const { emit } = connection;
  const { task } = state;
  const files = await listAttachedFiles(connection, state);

  let imageRoom = MAX_IMAGE_BYTES.total;
  async function read(file: Attachment): Promise<Content> {
    const bytes = await download(connection, file);
    if (bytes instanceof BoardError) return { problem: `It could not be downloaded. ${bytes.message}` };
    const content = contentOf(file.name, bytes, Math.min(MAX_IMAGE_BYTES.each, imageRoom));
    if (content.image) imageRoom -= bytes.length;
    return content;
  }

  const attachments: BriefAttachment[] = [];
  for (const { file, comment } of files.slice(0, MAX_LISTED)) {
    const content =
      attachments.length < MAX_FILES ? await read(file) : { problem: `Only ${MAX_FILES} files are read.` };
    if (content.problem) {
      const message = `The model is not shown the file "${file.name}" of ${task.key}. ${content.problem}`;
      emit({ type: "warning", message });
    }
    attachments.push({ name: file.name, ...(comment && { author: comment.author.name }), ...content });
  }
  return attachments;
}

/** Adds the files of the task, and those of the comments by the team and the reporter. */
export async function withFiles<B extends Brief>(
  brief: B,
  connection: Connection,
  state: TaskState,
): Promise<B> {
  const attachments = await readAttachments(connection, state);
  return attachments.length > 0 ? { ...brief, attachments } : brief;
}
