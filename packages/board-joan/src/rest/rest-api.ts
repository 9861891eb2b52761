import { BoardError } from "@joan-agents/core";
import type { Method } from "@joan-agents/core/adapter";
import { failedWith } from "@joan-agents/core/adapter";
import * as z from "zod";
import { type JoanApi, PRIORITIES } from "../api.js";
import {
  type AttachmentRecord,
  attachmentRecord,
  columnRecord,
  commentRecord,
  projectRecord,
  readRecord,
  tagRecord,
  taskRecord,
  userRecord,
} from "../records.js";
import { type HttpOptions, joanHttp } from "./http.js";
import { type Extent, type Page, readAll, readPage } from "./lists.js";

const withId = z.object({ id: z.string().min(1) });
const downloadLink = z.object({ download_url: z.string().min(1) });

const TASK_LIST_WARNINGS: Partial<Record<Extent, string>> = {
  paged:
    "Joan cut the project's task list, so it was read in pages. A task that moves between pages waits for the next pass.",
  doubtful:
    "Joan's task list has a suspiciously round length and cannot be paged. If the project has more tasks, the agents miss them.",
  short: "Joan counts more tasks in the project than it lists, so the agents miss some.",
};

/** Joins path segments. An id stays one segment, whatever it holds. */
function route(...segments: string[]): string {
  if (segments.some((segment) => /^\.{0,2}$/.test(segment))) {
    throw new BoardError("not-found", "Joan has nothing with such an id.");
  }
  return segments.map((segment) => `/${encodeURIComponent(segment)}`).join("");
}

export function restApi(options: HttpOptions, warn: (message: string) => void): JoanApi {
  const { request, download } = joanHttp(options);

  async function one<T>(
    schema: z.ZodType<T>,
    method: Method,
    path: string,
    signal?: AbortSignal,
    body?: object,
  ): Promise<T> {
    return readRecord(schema, await request(method, path, signal, body), `${method} ${path}`);
  }

  function all<T extends { id: string }>(
    schema: z.ZodType<T>,
    path: string,
    signal?: AbortSignal,
  ): Promise<{ items: T[]; extent: Extent }> {
    const page = async (query: string): Promise<Page<T>> =>
      readPage(schema, await request("GET", path + query, signal), `GET ${path}`);
    const first = page("");
    return readAll((offset) => {
      if (offset === 0) return first;
      return page(`?offset=${offset}`).catch((error: unknown) => {
        // A Joan that refuses `offset` tells us as little as one that ignores it.
        if (failedWith(error, "invalid")) return first;
        throw error;
      });
    });
  }

  /** For lists that must be complete. With half a thread, the agents would post their comments again. */
  async function whole<T extends { id: string }>(
    schema: z.ZodType<T>,
    path: string,
    signal?: AbortSignal,
  ): Promise<T[]> {
    const { items, extent } = await all(schema, path, signal);
    if (extent !== "short") return items;
    throw new BoardError(
      "unavailable",
      `Joan counts more items at ${path} than the ${items.length} it gives.`,
    );
  }

  const listFiles = async (taskId: string, signal?: AbortSignal): Promise<AttachmentRecord[]> =>
    whole(attachmentRecord, route("attachments", "entity", "task", taskId), signal);
  const taskTag = (projectId: string, taskId: string, tagId: string): string =>
    route("projects", projectId, "tasks", taskId, "tags", tagId);

  return {
    me: async (signal) => one(userRecord, "GET", "/auth/me", signal),
    projects: async (signal) => whole(projectRecord, "/projects", signal),
    project: async (id, signal) => one(projectRecord, "GET", route("projects", id), signal),

    async columns(id, signal) {
      const columns = await whole(columnRecord, route("projects", id, "columns"), signal);
      return columns.sort((a, b) => (a.position ?? 0) - (b.position ?? 0));
    },
    async createColumn(id, column, signal) {
      await one(withId, "POST", route("projects", id, "columns"), signal, column);
    },
    tags: async (id, signal) => whole(tagRecord, route("projects", id, "tags"), signal),
    async createTag(id, name, signal) {
      await one(withId, "POST", route("projects", id, "tags"), signal, { name });
    },

    async tasks({ projectId }, signal) {
      const { items, extent } = await all(taskRecord, route("projects", projectId, "tasks"), signal);
      const warning = TASK_LIST_WARNINGS[extent];
      if (warning) warn(warning);
      return items;
    },
    task: async (id, signal) => one(taskRecord, "GET", route("tasks", id), signal),
    async createTask(task, signal) {
      const body = { ...task, priority: PRIORITIES.indexOf(task.priority) };
      return (await one(withId, "POST", "/tasks", signal, body)).id;
    },
    async updateTask(id, changes, signal) {
      await one(withId, "PATCH", route("tasks", id), signal, changes);
    },
    taskTags: async (projectId, taskId, signal) =>
      whole(tagRecord, route("projects", projectId, "tasks", taskId, "tags"), signal),
    async addTag(projectId, taskId, tagId, signal) {
      await request("POST", taskTag(projectId, taskId, tagId), signal);
    },
    async removeTag(projectId, taskId, tagId, signal) {
      await request("DELETE", taskTag(projectId, taskId, tagId), signal);
    },

    comments: async (id, signal) => whole(commentRecord, route("tasks", id, "comments"), signal),
    addComment: async (id, content, signal) =>
      (await one(withId, "POST", route("tasks", id, "comments"), signal, { content })).id,

    attachments: async (id, filename, signal) =>
      (await listFiles(id, signal)).filter((attachment) => attachment.filename === filename),
    async upload(id, { filename, content, description }, signal) {
      const form = new FormData();
      form.set("file", new Blob([content], { type: "text/markdown" }), filename);
      form.set("metadata", JSON.stringify({ entity_type: "task", entity_id: id, description }));
      return (await one(withId, "POST", "/attachments/upload", signal, form)).id;
    },
    async deleteAttachment(id, signal) {
      await request("DELETE", route("attachments", id), signal);
    },
    files: {
      list: listFiles,
      async download(id, options) {
        const link = await one(downloadLink, "GET", route("attachments", id, "download"), options.signal);
        return download(link.download_url, options);
      },
    },
  };
}
