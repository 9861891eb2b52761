import type { Subtask } from "@joan-agents/core";

export type Phase = "DES" | "DEV" | "TEST";

/** The limits of one sub-task in a plan. */
export const MAX_TEXT_LENGTH = 1000;
export const MAX_FILES = 30;

export const inPhase = (subtasks: readonly Subtask[], phase: Phase): Subtask[] =>
  subtasks.filter(({ id }) => id.startsWith(`${phase}-`));

export const idsOf = (items: readonly { id: string }[]): string[] => items.map(({ id }) => id);

/** Appends a sub-task under the next id of its phase. No id in `retired` is used again. */
export function append(
  subtasks: Subtask[],
  phase: Phase,
  fields: Omit<Subtask, "id">,
  retired: readonly Subtask[] = [],
): Subtask {
  const used = new Set(idsOf([...subtasks, ...retired]));
  let number = inPhase(subtasks, phase).length + 1;
  while (used.has(`${phase}-${number}`)) number++;
  const subtask = { id: `${phase}-${number}`, ...fields };
  subtasks.push(subtask);
  return subtask;
}

/** Takes a sub-task out. Those that depended on it take over its own dependencies. */
export function remove(subtasks: Subtask[], removed: Subtask): void {
  subtasks.splice(subtasks.indexOf(removed), 1);
  for (const subtask of subtasks) {
    subtask.dependsOn = subtask.dependsOn.flatMap((id) => (id === removed.id ? removed.dependsOn : [id]));
  }
}
