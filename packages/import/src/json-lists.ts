// Finds the tasks in a JSON file, without parsing them.
import { listNames, type Reading, readHeader } from "./columns.js";
import type { JsonScanner, Span } from "./json-scanner.js";
import { JOINS } from "./sources.js";
import { foldName } from "./vocabulary.js";

/** The keys under which APIs and exports put their list of tasks. */
const LIST_KEY =
  /^(issues|tasks|items|stories|tickets|cards|backlog|nodes|edges|data|results|values?|rows|records|workitems)$/;
const DEEPEST_ENVELOPE = 5;
const MOST_KEYS_READ = 200;

/** A list of tasks. */
export interface TaskList {
  rows: Iterable<Span>;
  /** The key that tells it from the other lists in its envelope, such as a tag of task-master. */
  scope?: string;
  /** The lists beside it that `JOINS` names. */
  beside?: Map<string, Span>;
}

function readMembers(scanner: JsonScanner, object: Span): { key: string; value: Span }[] {
  const members = [];
  let key: string | undefined;
  for (const span of scanner.values(object)) {
    if (key === undefined) {
      key = scanner.text({ start: span.start + 1, end: Math.min(span.end - 1, span.start + 200) });
    } else {
      if (members.push({ key, value: span }) === MOST_KEYS_READ) break;
      key = undefined;
    }
  }
  return members;
}

/** The lists inside an envelope such as Jira's `{"issues": […]}` or Linear's `{"data": {"issues": {"nodes": […]}}}`. */
function findLists(scanner: JsonScanner, object: Span, reading: Reading, depth = 0): TaskList[] {
  const columnsOf = (members: { key: string }[]) =>
    readHeader(
      members.map(({ key }) => key),
      reading.map,
    ).columns;
  const members = readMembers(scanner, object);
  const has = (name: string): boolean => members.some(({ key }) => foldName(key) === name);
  const { title, description, id } = columnsOf(members);
  const hasTitle = title.length > 0 || has("fields");
  // A task can have a list of its own, and an export can have a name. Only Trello's has an id as well.
  if (hasTitle && description.length + id.length > 0 && !has("cards")) return [];

  const lists = members.flatMap(({ key, value }) => {
    const [first] = scanner.isList(value) ? scanner.values(value) : [value];
    const holdsObjects = scanner.isList(value) && (first ? scanner.isObject(first) : !hasTitle);
    return holdsObjects ? [{ key, value, first, isKnown: LIST_KEY.test(foldName(key)) }] : [];
  });
  const known = lists.filter(({ isKnown }) => isKnown);
  let list = known.find(({ first }) => first) ?? known[0];
  if (!list && !hasTitle && depth < DEEPEST_ENVELOPE) {
    const inner = members
      .filter(({ value }) => scanner.isObject(value))
      .map(({ key, value }) => ({ key, found: findLists(scanner, value, reading, depth + 1) }))
      .filter(({ found }) => found.length > 0);
    if (inner.length > 1)
      return inner.flatMap(({ key, found }) => found.map((one) => ({ scope: key, ...one })));
    if (inner[0]) return inner[0].found;
    list = lists.find(({ first }) => first && columnsOf(readMembers(scanner, first)).title.length > 0);
  }
  if (!list) return [];

  const isJoined = (key: string): boolean => has("cards") && JOINS.some((join) => join.list === key);
  const unread = lists.filter((other) => other !== list && other.first && !isJoined(other.key));
  if (unread.length > 0) {
    reading.warn(
      `Read the list ${listNames([list.key])}, and left ${listNames(unread.map(({ key }) => key))}.`,
    );
  }
  const beside = new Map(lists.filter(({ key }) => isJoined(key)).map(({ key, value }) => [key, value]));
  return [{ rows: scanner.values(list.value), beside }];
}

/** One list, one task a line, or pages of either, one after another. */
export function* findTaskLists(scanner: JsonScanner, reading: Reading): Generator<TaskList> {
  // When the first object is a task, so are the rest.
  let holdsTasks = false;
  for (const value of scanner.values()) {
    const mayBeEnvelope: boolean = !holdsTasks && scanner.isObject(value);
    const lists: TaskList[] = mayBeEnvelope ? findLists(scanner, value, reading) : [];
    holdsTasks ||= mayBeEnvelope && lists.length === 0;
    if (lists.length > 0) yield* lists;
    else if (!scanner.isList(value)) yield { rows: [value] };
    else {
      // `gh api --paginate --slurp` writes a list of pages.
      const [first] = scanner.values(value);
      const pages = first && scanner.isList(first) ? scanner.values(value) : [value];
      for (const page of pages) yield { rows: scanner.isList(page) ? scanner.values(page) : [page] };
    }
  }
}
