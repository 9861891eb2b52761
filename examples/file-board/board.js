// The adapter: it translates the eleven methods of `Board` into the tracker's operations.
import { BoardError } from "@joan-agents/core";
import { openTracker } from "./tracker.js";

// This tracker has no accounts. On a real one, set `trusted` only for people who may approve a plan.
const OWNER = { id: "owner", name: "owner", bot: false, trusted: true };

/** @returns {import("@joan-agents/core").Board} */
export function fileBoard(folder) {
  const tracker = openTracker(folder);
  const loadNames = () => tracker.load("names") ?? { columns: [], tags: [] };
  const withId = (name) => ({ id: name, name });

  function loadCard(id) {
    const card = tracker.load(`task-${id}`);
    if (!card) throw new BoardError("not-found", `There is no task ${id}.`);
    return card;
  }

  function changeTask(id, changesFor) {
    const { task, comments } = loadCard(id);
    tracker.save(`task-${id}`, { task: { ...task, ...changesFor(task) }, comments });
  }

  return {
    limits: { commentLength: 50_000, descriptionLength: 500_000 },

    async describe() {
      const { columns, tags } = loadNames();
      return { columns: columns.map(withId), tags: tags.map(withId) };
    },
    async create(missing) {
      const { columns, tags } = loadNames();
      tracker.save("names", { columns: [...columns, ...missing.columns], tags: [...tags, ...missing.tags] });
    },

    async *listTasks({ columns, tag }) {
      for (const id of tracker.taskIds()) {
        const { task } = loadCard(id);
        const isInColumn = !columns || columns.some(({ name }) => name === task.column);
        const hasTag = !tag || task.tags.includes(tag.name);
        if (!task.closed && isInColumn && hasTag) yield task;
      }
    },
    async getTask(id) {
      return tracker.load(`task-${id}`)?.task;
    },
    async createTask({ title, description, column, tags = [], priority = "none" }) {
      const id = String(Math.max(0, ...tracker.taskIds().map(Number)) + 1);
      const task = {
        id,
        key: `#${id}`,
        title,
        description,
        column: column.name,
        tags: tags.map(({ name }) => name),
        priority,
        createdAt: new Date().toISOString(),
        closed: false,
      };
      tracker.save(`task-${id}`, { task, comments: [] });
      return task;
    },
    async editTask(id, { title, description }) {
      changeTask(id, (task) => ({
        title: title ?? task.title,
        description: description ?? task.description,
      }));
    },
    async moveTask(id, column) {
      changeTask(id, () => ({ column: column.name }));
    },
    async addTag(id, tag) {
      changeTask(id, ({ tags }) => ({ tags: [...new Set([...tags, tag.name])] }));
    },
    async removeTag(id, tag) {
      changeTask(id, ({ tags }) => ({ tags: tags.filter((name) => name !== tag.name) }));
    },

    async listComments(id) {
      return loadCard(id).comments;
    },
    async addComment(id, { body }) {
      const { task, comments } = loadCard(id);
      const createdAt = new Date().toISOString();
      const comment = { id: `${id}-${comments.length + 1}`, body, author: OWNER, createdAt };
      tracker.save(`task-${id}`, { task, comments: [...comments, comment] });
      return comment;
    },
  };
}
