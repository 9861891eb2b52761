import { type Board, BoardError, type ColumnNames, sameName, type Task } from "@joan-agents/core";
import { inBatches, isUuid, type JoanApi } from "./api.js";
import { isKind } from "./failures.js";
import { columnOf, isClosed, oldestFirst, statusOf, toJoanPriority, toTask } from "./mapping.js";
import type { ColumnRecord, TaskRecord } from "./records.js";

type TaskMethods = Omit<Board, "limits" | "listComments" | "addComment">;

/**
 * Makes a write unless its result is there. What Joan does with a repeated one is unknown, so it is not sent, and a
 * refusal is forgiven if somebody else has just done the same.
 */
async function ensure(isDone: () => Promise<boolean>, write: () => Promise<void>): Promise<void> {
  if (await isDone()) return;
  try {
    await write();
  } catch (error) {
    if (!isKind(error, "invalid", "not-found") || !(await isDone())) throw error;
  }
}

const has = (items: { name: string }[], name: string): boolean =>
  items.some((item) => item.name.toLowerCase() === name.toLowerCase());

/** The part of a board that deals with columns, tags and tasks. */
export function taskMethods(api: JoanApi, projectId: string, roles: Partial<ColumnNames>): TaskMethods {
  let knownColumns: ColumnRecord[] | undefined;

  async function readColumns(signal?: AbortSignal): Promise<ColumnRecord[]> {
    knownColumns = await api.columns(projectId, signal);
    return knownColumns;
  }

  /** The columns as last read, unless one of these ids is new. */
  async function columnsWith(ids: TaskRecord["column_id"][], signal?: AbortSignal): Promise<ColumnRecord[]> {
    const known = knownColumns;
    return known && ids.every((id) => !id || known.some((column) => column.id === id))
      ? known
      : readColumns(signal);
  }

  async function placement(
    id: string,
    signal?: AbortSignal,
  ): Promise<{ column_id: string; status?: string }> {
    const column = (await columnsWith([id], signal)).find((known) => known.id === id);
    if (!column) throw new BoardError("not-found", `The project has no column with the id ${id}.`);
    return { column_id: id, status: statusOf(column, roles) };
  }

  const tagNames = async (id: string, signal?: AbortSignal): Promise<string[]> =>
    (await api.taskTags(projectId, id, signal)).map(({ name }) => name);
  const bears = async (id: string, tagId: string, signal?: AbortSignal): Promise<boolean> =>
    (await api.taskTags(projectId, id, signal)).some((tag) => tag.id === tagId);

  async function findRecord(idOrKey: string, signal?: AbortSignal): Promise<TaskRecord | undefined> {
    if (!/^#?\d{1,15}$/.test(idOrKey)) return api.task(idOrKey, signal);
    const number = Number(idOrKey.replace("#", ""));
    const record = (await api.tasks({ projectId, number }, signal)).find(
      (task) => task.task_number === number,
    );
    return record && { ...record, project_id: projectId };
  }

  async function readTask(idOrKey: string, signal?: AbortSignal): Promise<Task | undefined> {
    const record = await findRecord(idOrKey, signal);
    // The task routes reach every project of the account.
    if (!record || (record.project_id ?? projectId) !== projectId) return undefined;
    const column = columnOf(record, await columnsWith([record.column_id], signal), roles);
    if (!record.project_id && !(record.column_id && column)) return undefined;
    // Writes follow this read, and the record's own `tags` may be an older field of the same name.
    const tags = await tagNames(record.id, signal);
    return toTask(record, { column: column?.name ?? "", tags, closed: isClosed(record, column, roles) });
  }

  /** A new workflow column goes behind the one before it in the workflow, not behind Done. */
  function positionOf(name: string, columns: ColumnRecord[]): number | undefined {
    const order = [roles.todo ?? "To Do", roles.analyse ?? "Analyse", roles.development ?? "Development"];
    const step = order.findIndex((role) => sameName(role, name));
    if (step <= 0) return step === 0 ? 0 : undefined;
    const index = columns.findIndex((column) => sameName(column.name, order[step - 1] ?? ""));
    return index < 0 ? undefined : (columns[index]?.position ?? index) + 1;
  }

  return {
    async describe({ signal } = {}) {
      const [columns, tags] = await Promise.all([readColumns(signal), api.tags(projectId, signal)]);
      return { columns: columns.map(({ id, name }) => ({ id, name })), tags };
    },
    async create(missing, { signal } = {}) {
      for (const name of missing.columns) {
        await ensure(
          async () => has(await readColumns(signal), name),
          () => {
            const position = positionOf(name, knownColumns ?? []);
            return api.createColumn(
              projectId,
              { name, position, default_status: statusOf({ name }, roles) },
              signal,
            );
          },
        );
      }
      for (const name of missing.tags) {
        await ensure(
          async () => has(await api.tags(projectId, signal), name),
          () => api.createTag(projectId, name, signal),
        );
      }
    },

    async *listTasks(query, { signal } = {}) {
      const records = await api.tasks({ projectId }, signal);
      const columns = await columnsWith(
        records.map((record) => record.column_id),
        signal,
      );
      const wanted = oldestFirst(records, (record) => record.created_at)
        .map((record) => ({ record, column: columnOf(record, columns, roles) }))
        .filter(({ record, column }) => !isClosed(record, column, roles))
        .filter(({ column }) => query.columns?.some(({ id }) => id === column?.id) ?? true);
      const tasks = await inBatches(wanted, async ({ record, column }) => {
        try {
          const tags = record.tags ?? (await tagNames(record.id, signal));
          return [toTask(record, { column: column?.name ?? "", tags, closed: false })];
        } catch (error) {
          // Only a task that has just been deleted may be left out, not one whose tags cannot be read.
          if (!isKind(error, "not-found")) throw error;
          const isGone = await api.task(record.id, signal).then(
            () => false,
            (again: unknown) => isKind(again, "not-found"),
          );
          if (isGone) return [];
          throw error;
        }
      });
      const { tag } = query;
      yield* tasks.flat().filter((task) => !tag || task.tags.some((name) => sameName(name, tag.name)));
    },
    async getTask(id, { signal } = {}) {
      try {
        return await readTask(id, signal);
      } catch (error) {
        if (!isKind(error, "not-found") && !(isKind(error, "invalid") && !isUuid(id))) throw error;
        // A wrong URL or a lost project answers 404 too, and then the task is not gone.
        await api.project(projectId, signal);
        return undefined;
      }
    },
    async createTask({ title, description, column, tags = [], priority }, { signal } = {}) {
      const fields = { title, description, project_id: projectId, priority: toJoanPriority(priority) };
      const id = await api.createTask({ ...fields, ...(await placement(column.id, signal)) }, signal);
      try {
        // The `tags` field of a new task does not make project tags.
        for (const tag of tags) await api.addTag(projectId, id, tag.id, signal);
        const task = await readTask(id, signal);
        if (task) return task;
        throw new BoardError("unavailable", "Joan does not show it in the project.");
      } catch (error) {
        if (!(error instanceof BoardError)) throw error;
        // `rate-limited` would promise that nothing was written, and a retry would make a second task.
        const kind = error.kind === "rate-limited" ? "unavailable" : error.kind;
        const message = `The task ${id} was created, but may lack its tags. ${error.message}`;
        throw new BoardError(kind, message, { retryAfterMs: error.retryAfterMs });
      }
    },
    async editTask(id, { title, description }, { signal } = {}) {
      if (title === undefined && description === undefined) return;
      await api.updateTask(id, { title, description }, signal);
    },
    async moveTask(id, column, { signal } = {}) {
      await api.updateTask(id, await placement(column.id, signal), signal);
    },
    addTag: (id, tag, { signal } = {}) =>
      ensure(
        () => bears(id, tag.id, signal),
        () => api.addTag(projectId, id, tag.id, signal),
      ),
    removeTag: (id, tag, { signal } = {}) =>
      ensure(
        async () => !(await bears(id, tag.id, signal)),
        () => api.removeTag(projectId, id, tag.id, signal),
      ),
  };
}
