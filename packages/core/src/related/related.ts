import type { Connection } from "../board/connection.js";
import type { RelatedTask, Relation } from "../contracts/related.js";
import type { Task } from "../contracts/task.js";
import { BoardError } from "../errors.js";
import { sameName } from "../workflow/options.js";
import type { Snapshot } from "../workflow/snapshot.js";
import { readLinked, readLinks } from "./links.js";
import { normalKey, type OpenTasks, openTasks, prefixOf, remember } from "./open-tasks.js";
import { summaryOf } from "./summary.js";

/** In the order in which the context is filled: how many tasks of each relation, and how many characters of each. */
const SHARES: Record<Relation, { tasks: number; length: number }> = {
  parent: { tasks: 1, length: 5000 },
  blocker: { tasks: 5, length: 900 },
  mentioned: { tasks: 5, length: 1500 },
  child: { tasks: 10, length: 300 },
  similar: { tasks: 5, length: 900 },
};
/** The characters of all descriptions and criteria together, which is some 4,000 tokens. */
const TOTAL_LENGTH = 16_000;
/** Below this, two tasks share little but everyday words. */
const LEAST_LIKENESS = 0.15;
const SEARCH = { words: 5, limit: 20 };

/** A search has its own rate limit and index, so its failure must not hold up the board. */
async function searchClosed(
  { board, signal, emit }: Connection,
  open: OpenTasks,
  task: Task,
): Promise<Task[]> {
  const words = open.similar.keywords(task);
  if (!board.searchTasks || open.searchFailed || words.length === 0) return [];
  try {
    const query = { words: words.slice(0, SEARCH.words), limit: SEARCH.limit, onlyClosed: true };
    return await board.searchTasks(query, { signal });
  } catch (error) {
    if (!(error instanceof BoardError)) throw error;
    const message = `For a few minutes, similar tasks will not include closed ones. ${error.message}`;
    if (!open.searchFailed) emit({ type: "warning", message });
    open.searchFailed = true;
    return [];
  }
}

async function similarTo(connection: Connection, open: OpenTasks, task: Task): Promise<string[]> {
  for (const found of await searchClosed(connection, open, task)) {
    if (!open.ids.has(normalKey(found.key))) remember(open, found);
  }
  return open.similar
    .rank(task, 3 * SHARES.similar.tasks)
    .flatMap(({ id, score }) => (score >= LEAST_LIKENESS ? id : []));
}

/** The tasks round this one, within a fixed size. Each is read afresh, and a restricted one is left out. */
export async function relatedTasks(connection: Connection, snapshot: Snapshot): Promise<RelatedTask[]> {
  const { task } = snapshot;
  const { onlyTag, relatedTasks: isOn } = connection.workflow;
  if (!isOn) return [];
  const open = await openTasks(connection);
  remember(open, task);
  const links = await readLinks(connection, snapshot);
  const namingIt = [...open.parents].flatMap(([id, parent]) => (parent === normalKey(task.key) ? id : []));
  const candidates: Record<Relation, string[]> = {
    parent: links.parents,
    blocker: links.blockers,
    // `UTF-8` and `AC-1` look like keys, and would each cost a request.
    mentioned: links.mentions.filter((key) => open.prefixes.has(prefixOf(key))),
    child: [...new Set([...links.children, ...namingIt])],
    similar: await similarTo(connection, open, task),
  };
  // Where strangers can add tasks, theirs do not put themselves into another task's brief.
  const isAdmitted = (other: Task, relation: Relation): boolean =>
    !onlyTag ||
    other.tags.some((tag) => sameName(tag, onlyTag)) ||
    (relation === "child" ? links.children.includes(other.id) : relation !== "similar");

  const related: RelatedTask[] = [];
  const seen = new Set([task.id, task.key].map(normalKey));
  let room = TOTAL_LENGTH;
  for (const relation of Object.keys(SHARES) as Relation[]) {
    const share = SHARES[relation];
    const full = related.length + share.tasks;
    for (const link of candidates[relation].slice(0, 3 * share.tasks)) {
      if (related.length === full || seen.has(normalKey(link))) continue;
      const other = await readLinked(connection, link);
      if (!other || other.restricted || seen.has(normalKey(other.id)) || !isAdmitted(other, relation))
        continue;
      const { id, key, url, title, closed, column, tags } = other;
      seen.add(normalKey(id)).add(normalKey(key));
      const text = await summaryOf(connection, other, Math.min(share.length, room));
      room = Math.max(0, room - text.description.length - text.criteria.join("").length);
      const older = Date.parse(other.createdAt) < Date.parse(task.createdAt);
      related.push({ relation, id, key, ...(url && { url }), title, closed, older, column, tags, ...text });
    }
  }
  return related;
}
