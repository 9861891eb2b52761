import { type Board, BoardError, type ColumnNames, type Task } from "@joan-agents/core";
import { failedWith, waitForLateCreate } from "@joan-agents/core/adapter";
import { sameName } from "@joan-agents/core/internal";
import type { AccountBook } from "./accounts.js";
import { isUuid, type JoanApi, readEach } from "./api.js";
import { ensure } from "./failures.js";
import type { Layout } from "./layout.js";
import { columnOf, isClosed, oldestFirst, statusOf, toJoanPriority, toTask } from "./mapping.js";
import type { TaskRecord } from "./records.js";

type TaskMethods = Omit<Board, "limits" | "describe" | "create" | "listComments" | "addComment">;

/** The part of a board that deals with tasks. */
export function taskMethods(
  api: JoanApi,
  projectId: string,
  roles: Partial<ColumnNames>,
  layout: Layout,
  accountsOf: AccountBook,
): TaskMethods {
  const { columnsWith, placement } = layout;
  const tagNames = async (id: string, signal?: AbortSignal): Promise<string[]> =>
    (await api.taskTags(projectId, id, signal)).map(({ name }) => name);
  const hasTag = async (id: string, tagId: string, signal?: AbortSignal): Promise<boolean> =>
    (await api.taskTags(projectId, id, signal)).some((tag) => tag.id === tagId);

  async function assigneeOf(
    { assignee_id: id }: TaskRecord,
    signal?: AbortSignal,
  ): Promise<Pick<Task, "assignees">> {
    if (!id) return {};
    return { assignees: [{ id, name: (await accountsOf([id], signal)).get(id)?.name ?? "Unknown" }] };
  }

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
    const task = toTask(record, {
      column: column?.name ?? "",
      tags,
      closed: isClosed(record, column, roles),
    });
    return { ...task, ...(await assigneeOf(record, signal)) };
  }

  /** Nothing for a task that has just been deleted, but an error for one whose tags cannot be read. */
  async function listed(record: TaskRecord, column: string, signal?: AbortSignal): Promise<Task[]> {
    try {
      const tags = record.tags ?? (await tagNames(record.id, signal));
      return [{ ...toTask(record, { column, tags, closed: false }), ...(await assigneeOf(record, signal)) }];
    } catch (error) {
      if (!failedWith(error, "not-found")) throw error;
      const again = await api.task(record.id, signal).catch((failure: unknown) => failure);
      if (failedWith(again, "not-found")) return [];
      throw error;
    }
  }

  return {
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
      // One look-up serves all the assignees.
      await accountsOf(
        wanted.flatMap(({ record }) => record.assignee_id ?? []),
        signal,
      );
      const tasks = await readEach(wanted, ({ record, column }) =>
        listed(record, column?.name ?? "", signal),
      );
      const { tag } = query;
      yield* tasks.flat().filter((task) => !tag || task.tags.some((name) => sameName(name, tag.name)));
    },
    async getTask(id, { signal } = {}) {
      try {
        return await readTask(id, signal);
      } catch (error) {
        if (!failedWith(error, "not-found") && !(failedWith(error, "invalid") && !isUuid(id))) throw error;
        // A wrong URL or a lost project answers 404 too, and then the task is not gone.
        await api.project(projectId, signal);
        return undefined;
      }
    },
    async createTask({ title, description, column, tags = [], priority }, { signal } = {}) {
      const fields = { title, description, project_id: projectId, priority: toJoanPriority(priority) };
      const id = await api
        .createTask({ ...fields, ...(await placement(column.id, signal)) }, signal)
        .catch(waitForLateCreate);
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
    async closeTask(id, { signal } = {}) {
      const task = await readTask(id, signal);
      if (!task) throw new BoardError("not-found", `There is no task ${id} in this Joan project.`);
      if (task.closed) return;
      const done = (await api.columns(projectId, signal)).find(
        (column) => statusOf(column, roles) === "completed",
      );
      if (!done)
        throw new BoardError(
          "invalid",
          "The Joan project has no Done column. Add one, or archive the task in Joan.",
        );
      await api.updateTask(task.id, await placement(done.id, signal), signal);
    },
    async moveTask(id, column, { signal } = {}) {
      await api.updateTask(id, await placement(column.id, signal), signal);
    },
    addTag: (id, tag, { signal } = {}) =>
      ensure(
        () => hasTag(id, tag.id, signal),
        () => api.addTag(projectId, id, tag.id, signal),
      ),
    removeTag: (id, tag, { signal } = {}) =>
      ensure(
        async () => !(await hasTag(id, tag.id, signal)),
        () => api.removeTag(projectId, id, tag.id, signal),
      ),
  };
}
