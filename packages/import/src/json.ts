import { InputError } from "@joan-agents/core";
import { isRecord } from "@joan-agents/core/internal";
import { type Header, type Reading, type Row, readHeader, requireMapped, titleAdvice } from "./columns.js";
import { findLists, type TaskList } from "./json-lists.js";
import { parseJsonValues } from "./json-values.js";
import { JOINS } from "./sources.js";

type Item = Record<string, unknown>;

const CHILD_KEYS = ["subtasks", "subTasks", "sub_tasks", "children"];
const MAX_CHILD_DEPTH = 20;

/** Lifts what Jira and Azure DevOps keep under `fields`, GraphQL under `node` and GitHub Projects under `content`. */
function flatten(item: Item): Item {
  const key = ["fields", "node", "content"].find((name) => isRecord(item[name]));
  if (key === undefined) return item;
  const { [key]: inner, ...outer } = item;
  return { ...(inner as Item), ...outer };
}

/** A function that gives a task the columns that `JOINS` finds for it in the lists beside its own. */
function joiner(envelope: Item = {}): (task: Item) => Item {
  const joins = JOINS.flatMap((join) => {
    const list = envelope[join.list];
    if (!Array.isArray(list)) return [];
    const items = new Map<unknown, Item[]>();
    for (const item of list.filter(isRecord)) {
      if (!items.get(item[join.itemKey])?.push(item)) items.set(item[join.itemKey], [item]);
    }
    return [{ ...join, items }];
  });
  return (task) => {
    for (const { column, taskKey, take, items } of joins) {
      const found = items.get(task[taskKey]);
      task[column] = (take ? found?.[0]?.[take] : found) ?? task[column];
    }
    return task;
  };
}

interface Candidate {
  value: unknown;
  line: number;
  scope?: string;
}

/** The values that should be tasks. A file holds one list, one task a line, or pages of either, one after another. */
function* findTasks(text: string, reading: Reading): Generator<Candidate> {
  const { values, lineOf } = parseJsonValues(text);
  function* itemsOf({ items, scope, joinable }: TaskList): Generator<Candidate> {
    const join = joiner(joinable);
    for (const [at, item] of items.entries()) {
      yield { value: isRecord(item) ? join(item) : item, line: lineOf(items, at), scope };
    }
  }

  // When the first object is a task, so are the rest.
  let holdsTasks = false;
  for (const [at, value] of values.entries()) {
    if (Array.isArray(value)) {
      // `gh api --paginate --slurp` writes a list of pages.
      for (const items of value.every(Array.isArray) ? value : [value]) yield* itemsOf({ items });
      continue;
    }
    const lists: TaskList[] = !holdsTasks && isRecord(value) ? findLists(value, reading) : [];
    holdsTasks = lists.length === 0;
    if (holdsTasks) yield { value, line: lineOf(values, at) };
    for (const list of lists) yield* itemsOf(list);
  }
}

/** The rows of a JSON or JSON Lines file, each followed by its nested sub-tasks. */
export function* readJsonRows(text: string, reading: Reading): Generator<Row> {
  let last = readHeader([]);
  function headerOf(item: Item): Header {
    const names = Object.keys(item);
    if (names.length !== last.names.length || names.some((name, at) => name !== last.names[at])) {
      last = readHeader(names, reading.map, last.source);
    }
    return last;
  }

  function* expand(item: Item, place: Pick<Row, "line" | "scope">, depth: number): Generator<Row> {
    const header = headerOf(item);
    if (header.columns.title.length === 0) {
      requireMapped({ title: reading.map.title ?? [] }, header.names);
      throw new InputError(
        `Line ${place.line}: the task has no key for its title. ${titleAdvice(header.names)}`,
      );
    }
    const isTask = (child: unknown): boolean => isRecord(child) && headerOf(child).columns.title.length > 0;
    const keys = header.source.hasStubs || depth === MAX_CHILD_DEPTH ? [] : CHILD_KEYS;
    const key = keys.find(
      (name) => Array.isArray(item[name]) && item[name].length > 0 && item[name].every(isTask),
    );
    const values = header.names.map((name) => (name === key ? undefined : item[name]));
    yield { ...place, header, values, depth };
    for (const child of key ? (item[key] as Item[]) : []) yield* expand(child, place, depth + 1);
  }

  for (const { value, line, scope } of findTasks(text, reading)) {
    if (!isRecord(value))
      throw new InputError(`Line ${line}: a task must be an object, such as {"title": "…"}.`);
    if (Object.keys(value).length > 0) yield* expand(flatten(value), { line, scope }, 0);
  }
}
