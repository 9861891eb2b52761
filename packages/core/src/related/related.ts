import type { Connection } from "../board/connection.js";
import { type Groups, groupedBy, normalKey } from "../board/open-tasks.js";
import type { RelatedTask, Relation } from "../contracts/related.js";
import type { Task } from "../contracts/task.js";
import { BoardError } from "../errors.js";
import { hasOnlyTag } from "../workflow/position.js";
import type { TaskState } from "../workflow/state.js";
import { Dependencies } from "./dependencies.js";
import { readLinked } from "./links.js";
import { prefixOf, readParent } from "./references.js";
import { type SimilarityIndex, similarityIndex, wordsOf } from "./similarity.js";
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
/** The tasks that this one names bring the team's comments, in this many characters. */
const COMMENTS_LENGTH = { each: 3000, total: 9000 };
const NAMED: Relation[] = ["parent", "blocker", "mentioned"];
/** Below this, two tasks share little but everyday words. */
const MIN_SIMILARITY = 0.15;
const SEARCH = { words: 5, limit: 20 };
/** More tasks are asked for than are shown, because some of them may be hidden from the agent. */
const LOOK_UP = { words: 10, limit: 30 };

const byKeyPrefix = groupedBy(({ key }) => prefixOf(key));

export const byParent: () => Groups = groupedBy((task) => {
  const parent = task.restricted ? undefined : readParent(task.description, task);
  return parent && normalKey(parent);
});

interface SimilarTasks extends SimilarityIndex {
  /** After a failed search, the tracker is not asked to search again until the board is next listed. */
  searchFailed?: boolean;
}

function bySimilarity(): SimilarTasks {
  const index = similarityIndex();
  return { ...index, add: (task: Task) => (task.restricted ? undefined : index.add(task)) };
}

/** A search has its own rate limit and index, so its failure must not hold up the board. */
async function searchClosed(
  { board, signal, emit }: Connection,
  similar: SimilarTasks,
  task: Task,
): Promise<Task[]> {
  const words = similar.keywords(task);
  if (!board.searchTasks || similar.searchFailed || words.length === 0) return [];
  try {
    const query = {
      words: words.slice(0, SEARCH.words),
      limit: SEARCH.limit,
      onlyClosed: true,
      skipComments: true,
    };
    return await board.searchTasks(query, { signal });
  } catch (error) {
    if (!(error instanceof BoardError)) throw error;
    const message = `For now, similar tasks will not include closed ones. ${error.message}`;
    if (!similar.searchFailed) emit({ type: "warning", message });
    similar.searchFailed = true;
    return [];
  }
}

async function similarTo(connection: Connection, task: Task): Promise<string[]> {
  const similar = await connection.openTasks.lookup(bySimilarity);
  for (const found of await searchClosed(connection, similar, task)) similar.add(found);
  return similar
    .rank(task, 3 * SHARES.similar.tasks)
    .flatMap(({ id, score }) => (score >= MIN_SIMILARITY ? id : []));
}

/** Open and closed tasks that contain the query's words. A board that cannot search offers only its open tasks. */
export async function searchBoard(connection: Connection, query: string): Promise<Task[]> {
  const { board, signal, openTasks } = connection;
  const words = [...new Set(wordsOf(query))].slice(0, LOOK_UP.words);
  if (board.searchTasks) return board.searchTasks({ words, limit: LOOK_UP.limit }, { signal });
  const similar = await openTasks.lookup(bySimilarity);
  const ranked = similar.rank({ id: "", title: query, description: "" }, LOOK_UP.limit);
  const byId = new Map((await openTasks.all()).map((task) => [task.id, task]));
  return ranked.flatMap(({ id }) => byId.get(id) ?? []);
}

/** The tasks around this one, within a fixed size. Each is read afresh, and a restricted one is left out. */
export async function relatedTasks(connection: Connection, state: TaskState): Promise<RelatedTask[]> {
  const { task } = state;
  if (!connection.workflow.relatedTasks) return [];
  const { openTasks } = connection;
  const prefixes = await openTasks.lookup(byKeyPrefix);
  openTasks.update(task.id, task);
  const dependencies = new Dependencies(connection, state);
  const links = await dependencies.linksOf(task);
  const blocking = await dependencies.blockingTasks(task);
  const namingIt = (await openTasks.lookup(byParent)).idsOf(normalKey(task.key));
  const candidates: Record<Relation, string[]> = {
    parent: links.parents,
    // The open ones come first, so that closed ones cannot crowd them out.
    blocker: [...blocking.map(({ id }) => id), ...links.blockers],
    // `UTF-8` and `AC-1` look like keys, and would each cost a request.
    mentioned: links.mentions.filter((key) => prefixes.has(prefixOf(key))),
    child: [...new Set([...links.children, ...(state.split?.done ?? []), ...namingIt])],
    similar: await similarTo(connection, task),
  };
  // With an `onlyTag`, an untagged task is shown only if this task or the tracker links it. Strangers cannot add context.
  const isAdmitted = (other: Task, relation: Relation): boolean =>
    hasOnlyTag(other, connection.workflow) ||
    (relation === "child" ? links.children.includes(other.id) : relation !== "similar");

  const related: RelatedTask[] = [];
  const seen = new Set([task.id, task.key].map(normalKey));
  let room = TOTAL_LENGTH;
  let commentRoom = COMMENTS_LENGTH.total;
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
      const text = await summaryOf(connection, other, {
        text: Math.min(share.length, room),
        comments: NAMED.includes(relation) ? Math.min(COMMENTS_LENGTH.each, commentRoom) : undefined,
      });
      for (const comment of text.comments ?? []) commentRoom -= comment.text.length;
      room = Math.max(0, room - text.description.length - text.criteria.join("").length);
      const older = Date.parse(other.createdAt) < Date.parse(task.createdAt);
      related.push({ relation, id, key, ...(url && { url }), title, closed, older, column, tags, ...text });
    }
  }
  return related;
}
