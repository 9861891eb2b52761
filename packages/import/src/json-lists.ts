// Finds the lists of tasks in a JSON file.
import { isRecord } from "@joan-agents/core/internal";
import { type Header, listNames, type Reading, readHeader } from "./columns.js";
import { JOINS } from "./sources.js";
import { foldName } from "./vocabulary.js";

/** The keys under which APIs and exports put their list of tasks. */
const LIST_KEY =
  /^(issues|tasks|items|stories|userstories|tickets|cards|backlog|nodes|edges|data|results|values?|rows|records|workitems)$/;
const MAX_ENVELOPE_DEPTH = 5;

/** A list of tasks inside an envelope. */
export interface TaskList {
  items: unknown[];
  /** The key that tells it from the other lists in its envelope, such as a tag of task-master. */
  scope?: string;
  /** The envelope, when it also holds the lists that `JOINS` names. */
  joinable?: Record<string, unknown>;
}

/**
 * The lists inside an envelope such as Jira's `{"issues": […]}` or Linear's `{"data": {"issues": {"nodes": […]}}}`.
 * An object that is itself a task has none.
 */
export function findLists(object: Record<string, unknown>, reading: Reading, depth = 0): TaskList[] {
  const columnsOf = (item: object): Header["columns"] => readHeader(Object.keys(item), reading.map).columns;
  const has = (name: string): boolean => Object.keys(object).some((key) => foldName(key) === name);
  const { title, description, id } = columnsOf(object);
  const hasTitle = title.length > 0 || has("fields");
  const isTrello = has("cards");
  // A task can have a list of its own, and an export can have a name. Only Trello's has an id as well.
  if (hasTitle && description.length + id.length > 0 && !isTrello) return [];

  const members = Object.entries(object);
  const lists = members.flatMap(([key, items]) =>
    Array.isArray(items) && (items.length > 0 ? isRecord(items[0]) : !hasTitle) ? [{ key, items }] : [],
  );
  const known = lists.filter(({ key }) => LIST_KEY.test(foldName(key)));
  let list = known.find(({ items }) => items.length > 0) ?? known[0];
  if (!list && !hasTitle && depth < MAX_ENVELOPE_DEPTH) {
    const inner = members
      .map(([key, value]) => ({ key, found: isRecord(value) ? findLists(value, reading, depth + 1) : [] }))
      .filter(({ found }) => found.length > 0);
    if (inner.length > 1)
      return inner.flatMap(({ key, found }) => found.map((one) => ({ scope: key, ...one })));
    if (inner[0]) return inner[0].found;
    list = lists.find(({ items: [first] }) => first && columnsOf(first).title.length > 0);
  }
  if (!list) return [];

  const isJoined = (key: string): boolean => isTrello && JOINS.some((join) => join.list === key);
  const unread = lists.filter((other) => other !== list && other.items.length > 0 && !isJoined(other.key));
  if (unread.length > 0) {
    reading.warn(
      `Read the list ${listNames([list.key])}, and left out ${listNames(unread.map(({ key }) => key))}.`,
    );
  }
  return [{ items: list.items, ...(isTrello && { joinable: object }) }];
}
