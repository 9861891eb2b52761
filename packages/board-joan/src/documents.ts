import type { Board, Documents } from "@joan-agents/core";
import { failedWith } from "@joan-agents/core/adapter";
import { isPlanFile } from "@joan-agents/core/internal";
import type { JoanApi } from "./api.js";
import { oldestFirst } from "./mapping.js";
import type { AttachmentRecord } from "./records.js";

const replaces = ({ id }: AttachmentRecord): string => `Replaces attachment ${id}`;

/** The newest attachment, leaving out an upload whose predecessor is still there. */
function currentOf(attachments: AttachmentRecord[]): AttachmentRecord | undefined {
  const unfinished = new Set(attachments.map(replaces));
  const settled = attachments.filter(({ description }) => !unfinished.has(description ?? ""));
  return oldestFirst(settled, (attachment) => attachment.uploaded_at).at(-1);
}

/**
 * Joan cannot replace an attachment, so `put` uploads the new one and deletes the old. The new one names the old,
 * and counts only once that is gone. Wherever `put` stops, `get` therefore returns the old text or the new, and if
 * it returns the old, the `put` that follows clears what was left.
 */
export function attachedDocuments(api: JoanApi, warn: (message: string) => void): Documents {
  /** False when the account may not delete it, as may happen with another person's upload. */
  async function remove({ id, filename }: AttachmentRecord, signal?: AbortSignal): Promise<boolean> {
    try {
      await api.deleteAttachment(id, signal);
    } catch (error) {
      if (failedWith(error, "not-found")) return true;
      if (!failedWith(error, "forbidden")) throw error;
      warn(`This account may not delete an older ${filename} in Joan. The newest one counts.`);
      return false;
    }
    return true;
  }

  const put: Documents["put"] = async (taskId, { name, content }, { signal } = {}) => {
    const file = { filename: name, content };
    const older = await api.attachments(taskId, name, signal);
    const current = currentOf(older);
    const id = await api.upload(taskId, { ...file, description: current && replaces(current) }, signal);
    for (const attachment of older) if (attachment !== current) await remove(attachment, signal);
    if (current && !(await remove(current, signal))) {
      // The upload would wait for its predecessor for ever, so one that names none takes its place.
      await api.upload(taskId, file, signal);
      await remove({ ...current, id }, signal);
    }
    return {};
  };

  const { files } = api;
  if (!files) return { put };
  return {
    put,
    async get(taskId, name, { signal } = {}) {
      const current = currentOf(await api.attachments(taskId, name, signal));
      if (!current) return undefined;
      const content = new TextDecoder().decode(await files.download(current.id, { signal }));
      return { content, updatedAt: current.uploaded_at };
    },
  };
}

/** Joan attaches files to tasks, and never to comments. Only the project's members can upload one. The agents' own plan is left out. */
export function attachedFiles({ files }: JoanApi): Board["listAttachments"] {
  if (!files) return undefined;
  return async (task, _comments, { signal } = {}) =>
    oldestFirst(await files.list(task.id, signal), ({ uploaded_at }) => uploaded_at)
      .filter(({ filename }) => !isPlanFile(filename, task.id))
      .map(({ id, filename }) => ({
        name: filename,
        read: (options) => files.download(id, options),
      }));
}
