import type { Criterion, PlanDocument, PlanOutline, Subtask } from "@joan-agents/core";

/** One item in two revisions. An added one has no `before`, and a removed one no `after`. */
interface Pair<T> {
  before?: T;
  after?: T;
}

/** One line of the comparison. */
export interface Change extends Pair<string> {
  id: string;
  /** What else differs: its number, its place in the order, its files. */
  details: string[];
}

/** Items with the same words are the same item, even when they are renumbered. The rest go by id. */
function pairUp<T extends Criterion>(earlier: T[], later: T[]): Pair<T>[] {
  const left = new Set(earlier);
  function take(isIt: (item: T) => boolean): T | undefined {
    const item = [...left].find(isIt);
    if (item) left.delete(item);
    return item;
  }
  const byWords = later.map((after) => take(({ text }) => text === after.text));
  const pairs = later.map((after, at) => ({
    before: byWords[at] ?? take(({ id }) => id === after.id),
    after,
  }));
  return [...pairs, ...[...left].map((before) => ({ before }))];
}

const without = (list: string[], others: string[]): string[] => list.filter((it) => !others.includes(it));

function listChanges(before: string[], after: string[], verb: string): string[] {
  const [added, removed] = [without(after, before), without(before, after)];
  return [
    ...(added.length > 0 ? [`now ${verb} ${added.join(", ")}`] : []),
    ...(removed.length > 0 ? [`no longer ${verb} ${removed.join(", ")}`] : []),
  ];
}

function changesOf<T extends Criterion>(
  pairs: Pair<T>[],
  detailsOf: (before: T, after: T) => string[],
): Change[] {
  return pairs.flatMap(({ before, after }) => {
    const renumbered = before && after && before.id !== after.id ? [`was ${before.id}`] : [];
    const details = before && after ? [...renumbered, ...detailsOf(before, after)] : [];
    const change = { id: (after ?? before)?.id ?? "", before: before?.text, after: after?.text, details };
    return change.before === change.after && details.length === 0 ? [] : change;
  });
}

const pathsOf = (...subtasks: Subtask[]): string[] => [
  ...new Set(subtasks.flatMap(({ files }) => files.map(({ path }) => path))),
];

interface Comparison {
  subtasks: Change[];
  /** Absent when the earlier revision's criteria are not known. */
  criteria?: Change[];
  /** Absent when the earlier revision's files are not known. */
  files?: { added: string[]; removed: string[] };
}

/** What differs between two revisions, leaving out whatever is not known of the earlier one. */
export function compare(earlier: PlanOutline, later: PlanDocument): Comparison {
  const pairs = pairUp(earlier.subtasks, later.subtasks);
  const idNow = (id: string): string => pairs.find(({ before }) => before?.id === id)?.after?.id ?? id;
  const [before, after] = [pathsOf(...earlier.subtasks), pathsOf(...later.subtasks)];
  const hasFiles = before.length > 0 || after.length === 0;
  const hasCovers = earlier.subtasks.some(({ covers }) => covers.length > 0);
  return {
    subtasks: changesOf(pairs, (was, now) => [
      ...listChanges(was.dependsOn.map(idNow), now.dependsOn, "after"),
      ...(hasFiles ? listChanges(pathsOf(was), pathsOf(now), "in") : []),
      ...(hasCovers ? listChanges(was.covers, now.covers, "covers") : []),
    ]),
    criteria: earlier.criteria && changesOf(pairUp(earlier.criteria, later.criteria), () => []),
    files: hasFiles ? { added: without(after, before), removed: without(before, after) } : undefined,
  };
}
