import { InputError } from "@joan-agents/core";
import { isRecord, messageOf, parseJsonc } from "@joan-agents/core/internal";
import { type Header, type Reading, type Row, readHeader, requireMapped, titleAdvice } from "./columns.js";
import { findTaskLists, type TaskList } from "./json-lists.js";
import { JsonScanner, type Span } from "./json-scanner.js";
import { MAX_ROW_BYTES, MAX_ROWS, rowTooLarge, tooManyRows } from "./limits.js";
import { JOINS } from "./sources.js";

type Item = Record<string, unknown>;

const CHILD_KEYS = ["subtasks", "subTasks", "sub_tasks", "children"];
const DEEPEST_CHILD = 20;

function parseRow(text: string, line: number): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    const { value, fault } = parseJsonc(text);
    if (!fault) return value;
    const faultLine = line + text.slice(0, fault === "too-deep" ? 0 : fault.offset).split("\n").length - 1;
    throw new InputError(`Line ${faultLine}: not valid JSON (${messageOf(cause)}).`, { cause });
  }
}

/** Lifts what Jira and Azure DevOps keep under `fields`, GraphQL under `node` and GitHub Projects under `content`. */
function flatten(item: Item): Item {
  const key = ["fields", "node", "content"].find((name) => isRecord(item[name]));
  if (key === undefined) return item;
  const { [key]: inner, ...outer } = item;
  return { ...(inner as Item), ...outer };
}

/** A function that gives a task the columns that `JOINS` finds for it in the lists beside its own. */
function joiner(scanner: JsonScanner, beside: TaskList["beside"]): (task: Item) => Item {
  const joins = JOINS.flatMap((join) => {
    const list = beside?.get(join.list);
    if (!list) return [];
    const items = new Map<unknown, Item[]>();
    for (const span of scanner.values(list)) {
      const item = parseRow(scanner.text(span), scanner.lineAt(span.start));
      if (isRecord(item) && !items.get(item[join.itemKey])?.push(item)) items.set(item[join.itemKey], [item]);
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

/** The rows of a JSON or JSON Lines file, each followed by its nested sub-tasks. They are counted before any is parsed. */
export function* readJsonRows(bytes: Buffer, reading: Reading): Generator<Row> {
  const scanner = new JsonScanner(bytes);
  const spans: { span: Span; scope?: string; join(task: Item): Item }[] = [];
  for (const { rows, scope, beside } of findTaskLists(scanner, reading)) {
    const join = joiner(scanner, beside);
    for (const span of rows) {
      if (span.end - span.start > MAX_ROW_BYTES) throw rowTooLarge(scanner.lineAt(span.start));
      if (spans.push({ span, scope, join }) > MAX_ROWS) throw tooManyRows();
    }
  }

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
    const keys = header.source.hasStubs || depth === DEEPEST_CHILD ? [] : CHILD_KEYS;
    const key = keys.find(
      (name) => Array.isArray(item[name]) && item[name].length > 0 && item[name].every(isTask),
    );
    const values = header.names.map((name) => (name === key ? undefined : item[name]));
    yield { ...place, header, values, depth };
    for (const child of key ? (item[key] as Item[]) : []) yield* expand(child, place, depth + 1);
  }

  for (const { span, scope, join } of spans) {
    const line = scanner.lineAt(span.start);
    const value = parseRow(scanner.text(span), line);
    if (!isRecord(value))
      throw new InputError(`Line ${line}: a task must be an object, such as {"title": "…"}.`);
    if (Object.keys(value).length > 0) yield* expand(join(flatten(value)), { line, scope }, 0);
  }
}
