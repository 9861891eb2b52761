import { defineBoard } from "@joan-agents/core";
import { all, checkedToken, createHttp, failedWith, paged } from "@joan-agents/core/adapter";
import { z } from "zod";

/** @import { Board, CallOptions, Comment, Task } from "@joan-agents/core" */

// Each schema checks a reply of the tracker, and translates it into the contract's type.
const time = z.number().transform((seconds) => new Date(seconds * 1000).toISOString());
const named = z.string().transform((name) => ({ id: name, name }));

/** @type {z.ZodType<Task>} */
const card = z
  .object({
    number: z.number(),
    title: z.string(),
    text: z.string().nullable(),
    list: z.string(),
    labels: z.array(z.string()),
    archived: z.boolean(),
    created: time,
  })
  .transform((card) => ({
    id: String(card.number),
    key: `#${card.number}`,
    title: card.title,
    description: card.text ?? "",
    column: card.list,
    tags: card.labels,
    priority: "none",
    createdAt: card.created,
    closed: card.archived,
  }));

/** @type {z.ZodType<Comment>} */
const note = z
  .object({
    number: z.number(),
    text: z.string(),
    user: z.object({ login: z.string(), role: z.enum(["member", "guest", "app"]) }),
    created: time,
  })
  .transform(({ number, text, user, created }) => ({
    id: String(number),
    body: text,
    // A guest may answer questions, but must not be able to approve a plan.
    author: { id: user.login, name: user.login, bot: user.role === "app", trusted: user.role !== "guest" },
    createdAt: created,
  }));

/** @param {string} id */
const cardPath = (id) => `/cards/${encodeURIComponent(id)}`;

/**
 * The tracker has no attachments, so this board has no `documents`, and plans go into the thread.
 * @param {{ url: string, token: string }} settings
 * @returns {Board}
 */
export function restBoard({ url, token }) {
  const http = createHttp({
    service: "Tracker",
    baseUrl: url,
    auth: { authorization: `Bearer ${token}` },
    remedies: { auth: "Check TRACKER_TOKEN." },
  });

  /**
   * Every item of a list, from every page.
   * @template T
   * @param {z.ZodType<T>} item
   * @param {string} path
   * @param {CallOptions} [options]
   * @returns {Promise<T[]>}
   */
  function list(item, path, options) {
    const page = z.object({ items: z.array(item), next: z.string().nullable() });
    return all(paged("Tracker", (cursor) => http.json("GET", path, page, { ...options, query: { cursor } })));
  }

  return {
    id: `rest-board:${url}`,
    limits: { commentLength: 4000, descriptionLength: 20_000 },

    async describe(options) {
      return { columns: await list(named, "/lists", options), tags: await list(named, "/labels", options) };
    },
    async create({ columns, tags }, options) {
      for (const name of columns) await http.send("POST", "/lists", { ...options, body: { name } });
      for (const name of tags) await http.send("POST", "/labels", { ...options, body: { name } });
    },

    async *listTasks({ columns, tag }, options) {
      // This tracker cannot filter. Where yours can, let it.
      for (const task of await list(card, "/cards", options)) {
        const inColumn = columns?.some(({ name }) => name === task.column) ?? true;
        if (!task.closed && inColumn && (!tag || task.tags.includes(tag.name))) yield task;
      }
    },
    async getTask(id, options) {
      try {
        return await http.json("GET", cardPath(id), card, options);
      } catch (error) {
        // Only this failure means that the task is gone.
        if (failedWith(error, "not-found")) return undefined;
        throw error;
      }
    },
    createTask({ title, description, column, tags = [] }, options) {
      const body = { title, text: description, list: column.id, labels: tags.map(({ id }) => id) };
      return http.json("POST", "/cards", card, { ...options, body });
    },
    async editTask(id, { title, description }, options) {
      await http.send("PATCH", cardPath(id), { ...options, body: { title, text: description } });
    },
    async moveTask(id, column, options) {
      await http.send("PATCH", cardPath(id), { ...options, body: { list: column.id } });
    },
    async addTag(id, tag, options) {
      await http.send("PUT", `${cardPath(id)}/labels/${encodeURIComponent(tag.id)}`, options);
    },
    async removeTag(id, tag, options) {
      await http.send("DELETE", `${cardPath(id)}/labels/${encodeURIComponent(tag.id)}`, options);
    },

    async listComments(id, options) {
      // The tracker gives the newest first. Its times are whole seconds, so sorting by them would mix up ties.
      return (await list(note, `${cardPath(id)}/notes`, options)).reverse();
    },
    addComment(id, { body }, options) {
      return http.json("POST", `${cardPath(id)}/notes`, note, { ...options, body: { text: body } });
    },
  };
}

export default defineBoard({
  apiVersion: 1,
  about: { label: "Tracker", flags: ["apiUrl"], name: ({ apiUrl }) => `the tracker at ${apiUrl}` },
  options: z.object({ apiUrl: z.url() }),
  create({ apiUrl }, { env }) {
    const missing = "Set TRACKER_TOKEN to the token of a member of the tracker.";
    return restBoard({ url: apiUrl, token: checkedToken(env.TRACKER_TOKEN, "TRACKER_TOKEN", missing) });
  },
});
