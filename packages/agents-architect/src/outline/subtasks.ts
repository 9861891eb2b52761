import type { Subtask } from "@joan-agents/core";

export type Phase = "DES" | "DEV" | "TEST";

export type Draft = Pick<Subtask, "text"> & Partial<Omit<Subtask, "id">>;

/** The limits of one sub-task in a plan. */
export const MAX_TEXT_LENGTH = 1000;
export const MAX_FILES = 30;

const ABOUT_TESTS =
  /^\W{0,3}(?:(?:also|please|add|write|include|an?|the|new|more|unit|regression|integration|end-to-end|e2e|automated|existing|all|there is|there are) ){0,5}tests?\b|\bcovered by (?:an? )?(?:\w+ )?tests?\b/i;

/** Whether a criterion or a request asks for tests, and not for behaviour. */
export function isAboutTests(text: string): boolean {
  return ABOUT_TESTS.test(text);
}

export const inPhase = (subtasks: readonly Subtask[], phase: Phase): Subtask[] =>
  subtasks.filter(({ id }) => id.startsWith(`${phase}-`));

export const idsOf = (items: readonly { id: string }[]): string[] => items.map(({ id }) => id);

/** Appends a sub-task under the next id of its phase. No id in `retired` is used again. */
export function append(
  subtasks: Subtask[],
  phase: Phase,
  draft: Draft,
  retired: readonly Subtask[] = [],
): Subtask {
  const used = new Set(idsOf([...subtasks, ...retired]));
  let number = inPhase(subtasks, phase).length + 1;
  while (used.has(`${phase}-${number}`)) number++;
  const subtask = { id: `${phase}-${number}`, dependsOn: [], files: [], covers: [], ...draft };
  subtasks.push(subtask);
  return subtask;
}
