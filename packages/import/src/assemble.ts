import { listNames, type Reading, type Row, requireMapped } from "./columns.js";
import { MAX_ROWS, tooManyRows } from "./limits.js";
import { linkEntries } from "./links.js";
import { emptyUsage } from "./row-reader.js";
import { type BacklogTask, type Entry, entryReader } from "./task.js";
import { foldName } from "./vocabulary.js";

/** The tasks of an export, in its order. */
export interface Backlog {
  /** `fields` holds the columns that `keep` names, as the file has them: in CSV, always as text. */
  tasks: (BacklogTask & { fields: Record<string, unknown> })[];
  warnings: string[];
  /** The tool that the file seems to come from, such as `Jira`. */
  source?: string;
  /** The columns that each field was read from, and the columns with text that went into no task. */
  columns?: { used: Record<string, string[]>; unused: string[] };
}

function pick({ header, values }: Row, keep: readonly string[]): Record<string, unknown> {
  const cell = (wanted: string): unknown =>
    values[header.names.findIndex((name) => foldName(name) === foldName(wanted))];
  return Object.fromEntries(keep.map((name) => [name, cell(name)]));
}

/** Reads the rows of any format as tasks, and accounts for what it leaves out. */
export function assemble(
  rows: Iterable<Row>,
  { map, warn }: Reading,
  keep: readonly string[],
): Omit<Backlog, "warnings"> {
  const usage = emptyUsage();
  const toEntry = entryReader(usage);
  const entries: Entry[] = [];
  const tasks: Backlog["tasks"] = [];
  const names = new Set<string>();
  const skipped = new Map<string, number>();
  let last: Row["header"] | undefined;
  for (const row of rows) {
    if (row.header !== last) for (const name of row.header.names) names.add(name);
    last = row.header;
    const entry = toEntry(row);
    if (entry.skippedAs) skipped.set(entry.skippedAs, (skipped.get(entry.skippedAs) ?? 0) + 1);
    else if (entries.push(entry) > MAX_ROWS) throw tooManyRows();
    else tasks.push(Object.assign(entry.task, { fields: pick(row, keep) }));
  }
  if (last) requireMapped(map, [...names]);

  for (const [kind, count] of skipped) warn(`Left out ${count} ${kind}${count === 1 ? "" : "s"}.`);
  const lost = linkEntries(entries);
  if (lost.length > 0)
    warn(`Left out the links to blocked tasks that are not in the file: ${listNames(lost)}.`);
  if (usage.unknownPriorities.size > 0) {
    warn(
      `Unknown priorities were read as none: ${listNames(usage.unknownPriorities)}. Use urgent, high, medium or low.`,
    );
  }
  if (usage.unknownStatuses.size > 0) {
    warn(
      `Unknown statuses and checkbox marks were read as open: ${listNames(usage.unknownStatuses)}. Change any that mean done to "done" or "[x]".`,
    );
  }
  const used = Object.fromEntries(Array.from(usage.used, ([field, columns]) => [field, [...columns]]));
  return {
    tasks,
    ...(last?.source.name && { source: last.source.name }),
    columns: { used, unused: [...usage.unused] },
  };
}
