import type { Criterion, PlanDocument, Subtask } from "@joan-agents/core";

/** An earlier revision. One of which only a summary was kept has only its sub-tasks. */
export type EarlierPlan = Partial<PlanDocument> & { subtasks: Subtask[] };

/** One item in two revisions. An added one has no `before`, and a removed one no `after`. */
interface Pair<T> {
  before?: T;
  after?: T;
}

/** One line of the comparison. */
export interface Change extends Pair<string> {
  name: string;
  /** What else differs: its number, its place in the order, its files, the criteria that it covers. */
  details: string[];
}

const SECTIONS = ["overview", "analysis", "answers", "notes", "branch"] as const;

/** Two sub-tasks that share less of their words are different pieces of work. */
const MIN_SHARED_WORDS = 0.5;

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

function wordsOf({ text }: Criterion): string[] {
  const segments = [...segmenter.segment(text.toLowerCase())];
  return [...new Set(segments.flatMap(({ segment, isWordLike }) => (isWordLike ? segment : [])))];
}

/** Pairs the items whose words are most alike, because a revision can give an id to other work. */
function pairUp<T extends Criterion>(earlier: T[], later: T[], idsAreStable = false): Pair<T>[] {
  const words = new Map([...earlier, ...later].map((item) => [item, wordsOf(item)]));
  function likeness(before: T, after: T): number {
    if (before.text === after.text) return before.id === after.id ? 3 : 2;
    const [was = [], now = []] = [words.get(before), words.get(after)];
    const shared = (2 * was.filter((word) => now.includes(word)).length) / (was.length + now.length || 1);
    return idsAreStable && before.id === after.id ? 1 : shared;
  }
  const candidates = earlier
    .flatMap((before) => later.map((after) => ({ before, after, score: likeness(before, after) })))
    .filter(({ score }) => score >= MIN_SHARED_WORDS)
    .sort((a, b) => b.score - a.score);
  const unpaired = new Set(earlier);
  const partners = new Map<T, T>();
  for (const { before, after } of candidates)
    if (!partners.has(after) && unpaired.delete(before)) partners.set(after, before);
  return [
    ...later.map((after) => ({ before: partners.get(after), after })),
    ...[...unpaired].map((before) => ({ before })),
  ];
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
  detailsOf: (before: T, after: T) => string[] = () => [],
): Change[] {
  return pairs.flatMap(({ before, after }) => {
    const renumbered = before && after && before.id !== after.id ? [`was ${before.id}`] : [];
    const details = before && after ? [...renumbered, ...detailsOf(before, after)] : [];
    const change = { name: (after ?? before)?.id ?? "", before: before?.text, after: after?.text, details };
    return change.before === change.after && details.length === 0 ? [] : change;
  });
}

const pathsOf = (...subtasks: Subtask[]): string[] => [
  ...new Set(subtasks.flatMap(({ files }) => files.map(({ path }) => path))),
];

interface Comparison {
  changes: Change[];
  addedFiles: string[];
  removedFiles: string[];
  /** False when only the sub-tasks of the earlier revision are known. */
  isWhole: boolean;
}

/** What differs between two revisions, leaving out whatever is not known of the earlier one. */
export function compare(earlier: EarlierPlan, later: PlanDocument): Comparison {
  const isWhole = earlier.criteria !== undefined;
  const subtasks = pairUp(earlier.subtasks, later.subtasks);
  const criteria = earlier.criteria ? pairUp(earlier.criteria, later.criteria, true) : [];
  const idNow = (id: string): string =>
    [...subtasks, ...criteria].find(({ before }) => before?.id === id)?.after?.id ?? `the earlier ${id}`;
  const [before, after] = [pathsOf(...earlier.subtasks), pathsOf(...later.subtasks)];
  const hasFiles = isWhole || before.length > 0;
  const sections = SECTIONS.filter((name) => isWhole && earlier[name] !== later[name]);
  return {
    changes: [
      ...sections.map((name) => ({ name, before: earlier[name], after: later[name], details: [] })),
      ...changesOf(subtasks, (was, now) => [
        ...listChanges(was.dependsOn.map(idNow), now.dependsOn, "after"),
        ...(hasFiles ? listChanges(pathsOf(was), pathsOf(now), "in") : []),
        ...(isWhole ? listChanges(was.covers.map(idNow), now.covers, "covers") : []),
      ]),
      ...changesOf(criteria),
    ],
    addedFiles: hasFiles ? without(after, before) : [],
    removedFiles: without(before, after),
    isWhole,
  };
}
