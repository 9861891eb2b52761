import { type Board, BoardError, type ColumnNames } from "@joan-agents/core";
import { sameName } from "@joan-agents/core/internal";
import type { JoanApi } from "./api.js";
import { ensure } from "./failures.js";
import { statusOf } from "./mapping.js";
import type { ColumnRecord, TaskRecord } from "./records.js";

/** A project's columns and tags. */
export interface Layout extends Pick<Board, "describe" | "create"> {
  /** The columns as last read, unless one of these ids is new. */
  columnsWith(ids: TaskRecord["column_id"][], signal?: AbortSignal): Promise<ColumnRecord[]>;
  /** The fields that put a task in a column. */
  placement(columnId: string, signal?: AbortSignal): Promise<{ column_id: string; status?: string }>;
}

const has = (items: { name: string }[], name: string): boolean =>
  items.some((item) => item.name.toLowerCase() === name.toLowerCase());

export function openLayout(api: JoanApi, projectId: string, roles: Partial<ColumnNames>): Layout {
  let knownColumns: ColumnRecord[] | undefined;

  async function readColumns(signal?: AbortSignal): Promise<ColumnRecord[]> {
    knownColumns = await api.columns(projectId, signal);
    return knownColumns;
  }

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

  /** A new workflow column goes behind the one before it in the workflow, not behind Done. */
  function positionOf(name: string, columns: ColumnRecord[]): number | undefined {
    const order = [roles.todo ?? "To Do", roles.analyse ?? "Analyse", roles.development ?? "Development"];
    const step = order.findIndex((role) => sameName(role, name));
    if (step <= 0) return step === 0 ? 0 : undefined;
    const index = columns.findIndex((column) => sameName(column.name, order[step - 1] ?? ""));
    return index < 0 ? undefined : (columns[index]?.position ?? index) + 1;
  }

  return {
    columnsWith,
    placement,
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
  };
}
