import { systemClock } from "../clock.js";
import type { Board, CallOptions, TaskQuery } from "../contracts/board.js";
import type { Column, Priority, Tag, Task, TaskDraft } from "../contracts/task.js";
import { BoardError } from "../errors.js";
import { type ColumnNames, DEFAULT_WORKFLOW, sameName } from "../workflow/options.js";

/** A tracker's requests for labels. They change one label at a time, since replacing the set would undo people's changes. */
export interface LabelRequests {
  list(options?: CallOptions): Promise<Tag[]>;
  /** The colour has the form `#rrggbb`. */
  create(label: { name: string; color: string }, options?: CallOptions): Promise<void>;
  /** Resolves with all the labels that the task then has. */
  add(id: string, label: Tag, options?: CallOptions): Promise<Tag[]>;
  /** Succeeds when the task does not have the label. */
  remove(id: string, label: Tag, options?: CallOptions): Promise<void>;
  /** The pause between the writes of one call. The runner only spaces out the calls. */
  writeIntervalMs?: number;
}

/** How a board reads and changes columns that are three labels. */
export interface LabelColumns {
  /** The members of `Board` that deal with columns and tags. */
  boardMembers(
    requests: LabelRequests,
  ): Pick<Board, "priorityInTags" | "describe" | "create" | "moveTask" | "addTag" | "removeTag">;
  /**
   * What a task's labels mean. With no column label it is in To Do, since people file plain issues. With several it
   * is in the earliest, so that an interrupted move is seen as unfinished and made again.
   */
  read(labels: string[]): Pick<Task, "column" | "otherColumns" | "tags" | "priority">;
  /** For `listTasks`: whether a task belongs in the list. Trackers' own label filters are too loose or too strict. */
  matches(task: Task, query: TaskQuery): boolean;
  /** For `createTask`: the column, the tags, and the priority's label if `list` has one. `list` is seldom called. */
  forDraft(draft: TaskDraft, list: () => Promise<Tag[]>): Promise<Tag[]>;
  /** Those of a task's labels that must be removed when it moves to `column`. */
  leftBehind(labels: Tag[], column: Column): Tag[];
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
  current: string[],
  known: Tag[],
): { add: string[]; remove: string[] } {
  const remove = current.filter((name) => ![priority, "none"].includes(priorityOf([name])));
  if (priority === "none" || current.some((name) => priorityOf([name]) === priority))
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

  const leftBehind: LabelColumns["leftBehind"] = (labels, column) =>
    labels.filter(({ name }) => includes(columns, name) && !sameName(name, column.name));

  const boardMembers: LabelColumns["boardMembers"] = ({ writeIntervalMs, ...requests }) => {
    async function pause(options?: CallOptions): Promise<void> {
      if (writeIntervalMs) await systemClock.sleep(writeIntervalMs, options?.signal);
    }
    return {
      priorityInTags: true,
      async describe(options) {
        const labels = await requests.list(options);
        return {
          columns: columns.flatMap((name) => {
            const label =
              labels.find((each) => each.name === name) ?? labels.find((each) => sameName(each.name, name));
            return label ? [{ id: label.id, name }] : [];
          }),
          tags: labels.filter(({ name }) => !includes(columns, name)),
        };
      },
      async create(missing, options) {
        const extra = missing.columns.find((name) => !includes(columns, name));
        if (extra !== undefined) {
          throw new BoardError(
            "invalid",
            `This board's columns are ${columns.join(", ")}. To use '${extra}', name it in \`workflow.columns\`.`,
          );
        }
        const present = namesOf(await requests.list(options));
        const wanted = [...missing.columns, ...missing.tags].filter((name) => !includes(present, name));
        for (const [index, name] of wanted.entries()) {
          if (index > 0) await pause(options);
          await requests.create({ name, color: includes(columns, name) ? COLUMN_COLOR : TAG_COLOR }, options);
        }
      },
      async moveTask(id, column, options) {
        // The new label is added first, because a task with no column label would be back in To Do.
        for (const label of leftBehind(await requests.add(id, column, options), column)) {
          await pause(options);
          await requests.remove(id, label, options);
        }
      },
      async addTag(id, tag, options) {
        await requests.add(id, tag, options);
      },
      removeTag: requests.remove,
    };
  };

  return {
    boardMembers,
    leftBehind,
    read(labels) {
      const [column = todo, ...otherColumns] = columns.filter((name) => includes(labels, name));
      return {
        column,
        ...(otherColumns.length > 0 && { otherColumns }),
        tags: labels.filter((label) => !includes(columns, label)),
        priority: priorityOf(labels),
      };
    },
    matches: (task, query) =>
      (!query.columns || includes(namesOf(query.columns), task.column)) &&
      (!query.tag || includes(task.tags, query.tag.name)),
    async forDraft({ column, tags = [], priority = "none" }, list) {
      if (priority === "none" || priorityOf(namesOf(tags)) !== "none") return [column, ...tags];
      const label = (await list()).find(({ name }) => priorityOf([name]) === priority);
      return [column, ...tags, ...(label ? [label] : [])];
    },
  };
}
