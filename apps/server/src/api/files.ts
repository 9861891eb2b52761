// The routes that serve files: the repository's code, and what people attached to a task.
import { createHash } from "node:crypto";
import { type Codebase, CodebaseError } from "@joan-agents/codebase";
import type { Attachment } from "@joan-agents/core";
import { maskSecrets } from "@joan-agents/core/internal";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { type ApiOptions, idOf, wantsFresh } from "./options.js";
import type { AttachmentSummary, SourceFile } from "./shapes.js";

const MAX_SOURCE_LENGTH = 2 ** 20;
const MAX_ATTACHMENT_BYTES = 25 * 2 ** 20;

/** Reads a file as the agents would. If the history lacks it, as it does an uncommitted file, it is read as it is now. */
async function readSource(codebase: Codebase, path: string, commit: string | undefined): Promise<SourceFile> {
  try {
    if (commit && codebase.history) return { path, commit, text: await codebase.history.file(commit, path) };
  } catch (error) {
    if (!(error instanceof CodebaseError && error.kind === "not-found")) throw error;
  }
  const { text, truncated } = await codebase.read(path, { maxCharacters: MAX_SOURCE_LENGTH });
  if (truncated) throw new HTTPException(422, { message: "This file is too large to show here." });
  return { path, text };
}

/** An id keeps naming the same file when others are added or removed. */
function withIds(attachments: Attachment[]): (Attachment & AttachmentSummary)[] {
  return attachments.map((file, at) => {
    const { name, commentId } = file;
    const namesakes = attachments.slice(0, at).filter((it) => it.name === name && it.commentId === commentId);
    const id = createHash("sha256").update(JSON.stringify([name, commentId, namesakes.length]));
    return { id: id.digest("hex").slice(0, 16), name, commentId, read: (options) => file.read(options) };
  });
}

export function fileRoutes({ mirror, codebase }: ApiOptions): Hono {
  return new Hono()
    .get("/source", async (c) => {
      if (!codebase) throw new HTTPException(404, { message: "This server was started without the code." });
      const file = await readSource(codebase, c.req.query("path") ?? "", c.req.query("commit"));
      return c.json({ ...file, text: maskSecrets(file.text) });
    })
    .get("/tasks/:id/attachments", async (c) => {
      const files = withIds(await mirror.attachments(await idOf(c, mirror), wantsFresh(c)));
      return c.json(files.map(({ id, name, commentId }): AttachmentSummary => ({ id, name, commentId })));
    })
    .get("/tasks/:id/attachments/:file", async (c) => {
      const files = withIds(await mirror.attachments(await idOf(c, mirror), false));
      const file = files.find(({ id }) => id === c.req.param("file"));
      if (!file) throw new HTTPException(404, { message: "That file is no longer attached." });
      const bytes = await file.read({ maxBytes: MAX_ATTACHMENT_BYTES, signal: c.req.raw.signal });
      // Whatever the file holds, a browser only saves it, so no script in it can run as this site.
      return c.body(new Uint8Array(bytes), 200, {
        "Content-Type": "application/octet-stream",
        "Content-Disposition": "attachment",
      });
    });
}
