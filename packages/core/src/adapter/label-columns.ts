import type { TaskQuery } from "../contracts/board.js";
import type { Column, Priority, Tag, Task, TaskDraft } from "../contracts/task.js";
import { BoardError } from "../errors.js";
import { type ColumnNames, DEFAULT_WORKFLOW, sameName } from "../workflow/options.js";

/** How a board reads and changes columns that are three labels. No member sends a request. */
export interface LabelColumns {
  /** For `describe`: splits the tracker's labels into columns, in board order, and tags. */
  layout(labels: Tag[]): { columns: Column[]; tags: Tag[] };
  /** For `create`: the labels that are not `present`, with a colour as `#rrggbb`. Throws `invalid` for a fourth column. */
  toCreate(missing: { columns: string[]; tags: string[] }, present: Tag[]): { name: string; color: string }[];
  /**
   * What a task's labels mean. With no column label it is in To Do, since people file plain issues. With several it
   * is in the earliest, so that an interrupted move is seen as unfinished and made again.
   */
  read(labels: string[]): Pick<Task, "column" | "tags" | "priority">;
  /** For `listTasks`: whether a task belongs in the list. Trackers' own label filters are too loose or too strict. */
  matches(task: Task, query: TaskQuery): boolean;
  /** For `createTask`: the column, the tags, and the priority's label if `list` has one. `list` is seldom called. */
  forDraft(draft: TaskDraft, list: () => Promise<Tag[]>): Promise<Tag[]>;
  /** For `moveTask`: those of a task's labels that must come off, after the new column's has gone on. */
  leftBehind<Label extends { name: string }>(labels: Label[], column: Column): Label[];
}

const COLUMN_COLOR = "#1d76db";
const TAG_COLOR = "#d4c5f9";

/** Such trackers have no priority field, so it is read from the labels that teams commonly use for one. */
const PRIORITY_LABELS: [Priority, RegExp][] = [
  ["urgent", /^(p0|priority\W{0,3}(p0|urgent|critical))$/i],
  ["high", /^(p1|priority\W{0,3}(p1|high))$/i],
  ["medium", /^(p2|priority\W{0,3}(p2|medium))$/i],
  ["low", /^(p3|priority\W{0,3}(p3|low))$/i],
];

function priorityOf(labels: string[]): Priority {
  return PRIORITY_LABELS.find(([, pattern]) => labels.some((label) => pattern.test(label)))?.[0] ?? "none";
}

/** The changes to a task's labels that give it a priority. A label that the board already has is preferred. */
export function priorityLabels(
  priority: Priority,
  borne: string[],
  known: Tag[],
): { add: string[]; remove: string[] } {
  const remove = borne.filter((name) => ![priority, "none"].includes(priorityOf([name])));
  if (priority === "none" || borne.some((name) => priorityOf([name]) === priority))
    return { add: [], remove };
  return {
    add: [known.find(({ name }) => priorityOf([name]) === priority)?.name ?? `priority: ${priority}`],
    remove,
  };
}

const includes = (names: string[], name: string): boolean => names.some((each) => sameName(each, name));
const namesOf = (named: { name: string }[]): string[] => named.map(({ name }) => name);

/** Keeps the workflow's columns as labels, by default To Do, Analyse and Development. */
export function labelColumns(names: Partial<ColumnNames> = {}): LabelColumns {
  const [todo, analyse, development] = (["todo", "analyse", "development"] as const).map(
    (role) => names[role] ?? DEFAULT_WORKFLOW.columns[role],
  ) as [string, string, string];
  const columns = [todo, analyse, development];

  return {
    layout: (labels) => ({
      columns: columns.flatMap((name) => {
        const label =
          labels.find((each) => each.name === name) ?? labels.find((each) => sameName(each.name, name));
        return label ? [{ id: label.id, name }] : [];
      }),
      tags: labels.filter(({ name }) => !includes(columns, name)).map(({ id, name }) => ({ id, name })),
    }),
    toCreate(missing, present) {
      const extra = missing.columns.find((name) => !includes(columns, name));
      if (extra !== undefined) {
        throw new BoardError(
          "invalid",
          `This board's columns are ${columns.join(", ")}. To use '${extra}', name it in \`workflow.columns\`.`,
        );
      }
      return [...missing.columns, ...missing.tags]
        .filter((name) => !includes(namesOf(present), name))
        .map((name) => ({ name, color: includes(columns, name) ? COLUMN_COLOR : TAG_COLOR }));
    },
    read: (labels) => ({
      column: columns.find((name) => includes(labels, name)) ?? todo,
      tags: labels.filter((label) => !includes(columns, label)),
      priority: priorityOf(labels),
    }),
    matches: (task, query) =>
      (!query.columns || includes(namesOf(query.columns), task.column)) &&
      (!query.tag || includes(task.tags, query.tag.name)),
    async forDraft({ column, tags = [], priority = "none" }, list) {
      if (priority === "none" || priorityOf(namesOf(tags)) !== "none") return [column, ...tags];
      const label = (await list()).find(({ name }) => priorityOf([name]) === priority);
      return [column, ...tags, ...(label ? [label] : [])];
    },
    leftBehind: (labels, column) =>
      labels.filter(({ name }) => includes(columns, name) && !sameName(name, column.name)),
  };
}
