import { parseJsonc } from "../config/jsonc.js";
import { isRecord } from "../config/normalise.js";
import { InputError, messageOf } from "../errors.js";
import { findColumns, foldName, type Row, TITLE_ADVICE } from "./columns.js";
import { JsonScanner, type Span } from "./json-scanner.js";
import { MAX_ROW_BYTES, MAX_ROWS, rowTooLarge, tooManyRows } from "./limits.js";

/** The keys under which APIs and exports put their list of tasks. */
const LIST_KEY =
  /^(issues|tasks|items|stories|tickets|cards|backlog|nodes|edges|data|results|values|rows|records)$/;
const DEEPEST_ENVELOPE = 5;
const MOST_KEYS_READ = 200;

function readMembers(scanner: JsonScanner, object: Span): { key: string; value: Span }[] {
  const members = [];
  let key: string | undefined;
  for (const span of scanner.values(object)) {
    if (key === undefined) {
      key = foldName(scanner.text({ start: span.start, end: Math.min(span.end, span.start + 200) }));
    } else {
      if (members.push({ key, value: span }) === MOST_KEYS_READ) break;
      key = undefined;
    }
  }
  return members;
}

/** The list inside an envelope such as Jira's `{"issues": […]}` or Linear's `{"data": {"issues": {"nodes": […]}}}`. */
function findList(scanner: JsonScanner, object: Span, depth = 0): Span | undefined {
  const members = readMembers(scanner, object);
  const keys = members.map(({ key }) => key);
  const { title, description, id } = findColumns(keys);
  const hasTitle = title.length > 0 || keys.includes("fields");
  const holdsObjects = (list: Span): boolean => {
    const [first] = scanner.values(list);
    return first === undefined ? !hasTitle : scanner.isObject(first);
  };
  // A task can have a list of its own, and an export can have a name. Only Trello's has an id as well.
  if (hasTitle && description.length + id.length > 0 && !keys.includes("cards")) return undefined;
  const list = members.find(
    ({ key, value }) => LIST_KEY.test(key) && scanner.isList(value) && holdsObjects(value),
  );
  if (list || hasTitle || depth === DEEPEST_ENVELOPE) return list?.value;
  for (const { value } of members) {
    const found = scanner.isObject(value) ? findList(scanner, value, depth + 1) : undefined;
    if (found) return found;
  }
  return undefined;
}

/** One list, one task a line, or pages of either, one after another. */
function* findRows(scanner: JsonScanner): Generator<Span> {
  // When the first object is a task, so are the rest.
  let holdsTasks = false;
  for (const value of scanner.values()) {
    const mayBeEnvelope: boolean = !holdsTasks && scanner.isObject(value);
    const list: Span | undefined = mayBeEnvelope ? findList(scanner, value) : undefined;
    holdsTasks ||= mayBeEnvelope && !list;
    if (list || scanner.isList(value)) yield* scanner.values(list ?? value);
    else yield value;
  }
}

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

/** Lifts what Jira keeps under `fields`, GraphQL under `node` and GitHub Projects under `content`. */
function flatten(row: Record<string, unknown>): Record<string, unknown> {
  const inner = [row.fields, row.node, row.content].find(isRecord);
  return inner ? { ...inner, ...row, content: undefined } : row;
}

/** The rows of a JSON or JSON Lines file. They are counted before any is parsed. */
export function* readJsonRows(bytes: Buffer): Generator<Row> {
  const scanner = new JsonScanner(bytes);
  const spans: Span[] = [];
  for (const span of findRows(scanner)) {
    if (span.end - span.start > MAX_ROW_BYTES) throw rowTooLarge(scanner.lineAt(span.start));
    if (spans.push(span) > MAX_ROWS) throw tooManyRows();
  }

  let header: Pick<Row, "names" | "columns"> = { names: [], columns: findColumns([]) };
  for (const span of spans) {
    const line = scanner.lineAt(span.start);
    const value = parseRow(scanner.text(span), line);
    if (!isRecord(value))
      throw new InputError(`Line ${line}: a task must be an object, such as {"title": "…"}.`);
    const row = flatten(value);
    const names = Object.keys(row);
    if (names.length === 0) continue;
    if (names.length !== header.names.length || names.some((name, at) => name !== header.names[at])) {
      header = { names, columns: findColumns(names) };
    }
    if (header.columns.title.length === 0) {
      throw new InputError(`Line ${line}: the task has no key for its title. ${TITLE_ADVICE}`);
    }
    yield { line, ...header, values: Object.values(row) };
  }
}
