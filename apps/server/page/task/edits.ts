import type { TaskDetail } from "../api.js";

export type Field = "title" | "description" | "column" | "priority" | "tags";

/** The fields that were edited, each with its value when the edit began (`base`) and its value now (`mine`). */
export type Edits = Partial<Record<Field, { base: string; mine: string }>>;

const TEXTS = ["title", "description"] as const;

export function fieldsOf({ title, description, column, priority, tags }: TaskDetail): Record<Field, string> {
  return { title, description, column, priority, tags: tags.join(", ") };
}

/** The texts that someone else has changed since this edit of them began. */
export function conflictingFields(edits: Edits, task: TaskDetail): (typeof TEXTS)[number][] {
  return TEXTS.filter((field) => {
    const edit = edits[field];
    return edit && task[field] !== edit.base && task[field] !== edit.mine;
  });
}

/** Tags are added and removed one by one, so those that the agents changed meanwhile stay as they are. */
function tagChanges({ base, mine }: { base: string; mine: string }): object {
  const split = (list: string): string[] => list.split(",").flatMap((name) => name.trim() || []);
  const [before, after] = [split(base), split(mine)];
  return {
    addTags: after.filter((name) => !before.includes(name)),
    removeTags: before.filter((name) => !after.includes(name)),
  };
}

/** The request that makes these edits, and is refused unless the board still holds the texts of `task`. */
export function patchFor({ tags, ...edits }: Edits, task: TaskDetail): object {
  return {
    ...Object.fromEntries(Object.entries(edits).map(([field, { mine }]) => [field, mine])),
    ...(tags && tagChanges(tags)),
    expected: Object.fromEntries(TEXTS.flatMap((field) => (edits[field] ? [[field, task[field]]] : []))),
  };
}
