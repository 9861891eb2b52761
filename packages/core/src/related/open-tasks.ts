import type { Connection } from "../board/connection.js";
import { mapTasks } from "../board/inspect.js";
import type { Task } from "../contracts/task.js";
import { readParent } from "./references.js";
import { type SimilarityIndex, similarityIndex } from "./similarity.js";

/** What one listing tells about the board's open tasks. It only names candidates: each is read afresh before it is shown. */
export interface OpenTasks {
  /** Ids by `normalKey`. */
  ids: Map<string, string>;
  /** For each task whose description names a parent: its id, and that parent's `normalKey`. */
  parents: Map<string, string>;
  /** The `prefixOf` each key. */
  prefixes: Set<string>;
  similar: SimilarityIndex;
  /** The tracker is not asked to search again until the next listing. */
  searchFailed?: boolean;
}

/** One listing serves every task that is judged within this time. */
const MAX_AGE_MS = 300_000;

export const normalKey = (key: string): string => key.replace(/^#/, "").toLowerCase();

/** `ENG-` for `ENG-12`, and `#` for `#12`. */
export const prefixOf = (key: string): string => key.replace(/[\d.]+$/, "").toLowerCase();

export function remember({ ids, parents, prefixes, similar }: OpenTasks, task: Task): void {
  ids.set(normalKey(task.key), task.id);
  prefixes.add(prefixOf(task.key));
  if (task.restricted) return;
  const parent = readParent(task.description, task.url);
  if (parent) parents.set(task.id, normalKey(parent));
  else parents.delete(task.id);
  similar.add(task);
}

async function list(connection: Connection): Promise<OpenTasks> {
  const open: OpenTasks = {
    ids: new Map(),
    parents: new Map(),
    prefixes: new Set(),
    similar: similarityIndex(),
  };
  await mapTasks(connection, {}, (task) => remember(open, task));
  return open;
}

const listings = new WeakMap<Connection["access"], { at: number; open: Promise<OpenTasks> }>();

export function openTasks(connection: Connection): Promise<OpenTasks> {
  const { access, clock } = connection;
  const last = listings.get(access);
  if (last && clock.now() - last.at < MAX_AGE_MS) return last.open;
  const open = list(connection);
  listings.set(access, { at: clock.now(), open });
  open.catch(() => listings.delete(access));
  return open;
}
